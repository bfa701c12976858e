/** The page for a folder with nothing to show: what MindView looked for, and what came close. */

import { FolderSearch } from "lucide-react";
import { useStatus } from "@/api/status";
import { Empty } from "@/ui";
import styles from "./app.module.css";
import { NearMisses } from "./NearMisses";

export function NoRuns() {
  const { logdir, looked_for = [], near_misses = [] } = useStatus() ?? {};
  return (
    <Empty icon={FolderSearch} title="No runs yet">
      <p>
        MindView looked at any depth in {logdir ? <code>{logdir}</code> : "the log folder"}
        {looked_for.length ? " for:" : ". The logs that it found hold nothing to show."}
      </p>
      <ul aria-label="Looked for" className={styles.formats}>
        {looked_for.map((format) => (
          <li key={format}>{format}</li>
        ))}
      </ul>
      {near_misses.length > 0 && (
        <div className={styles.files}>
          <h3>These files came close</h3>
          <NearMisses />
        </div>
      )}
      <p>
        A run appears here by itself, as soon as it is written. To look around first, try{" "}
        <code>mindview&nbsp;demo</code>.
      </p>
    </Empty>
  );
}
