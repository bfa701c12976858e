import { CircleHelp } from "lucide-react";
import { useApi } from "@/api/useApi";
import { defineSlots } from "@/app/view";
import { formatCount } from "@/lib/format";
import { RunName } from "@/runs/RunName";
import { IconButton, Popover } from "@/ui";
import styles from "./unknown.module.css";

/** Tells of data in the logs that no view shows. */
function UnknownKinds() {
  const kinds = useApi("/unknown-kinds").data?.kinds;
  if (!kinds?.length) return null;
  return (
    <Popover align="end" trigger={<IconButton icon={CircleHelp} label="Data with no view" />}>
      <div className={styles.unknown}>
        <p>These kinds of data are in the logs, and MindView has no view for them.</p>
        {kinds.map(({ kind, runs, run_count }) => (
          <section key={kind}>
            <h3>{kind}</h3>
            {runs.map((name) => (
              <RunName key={name} name={name} />
            ))}
            {run_count > runs.length && <p>and {formatCount(run_count - runs.length)} more</p>}
          </section>
        ))}
      </div>
    </Popover>
  );
}

export default defineSlots({ HeaderItem: UnknownKinds });
