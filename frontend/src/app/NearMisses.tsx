/** The files that are named like logs and are not read, each with the reason. */
import { useState } from "react";
import { useStatus } from "@/api/status";
import { plural } from "@/lib/format";
import { Button, Dialog } from "@/ui";
import styles from "./app.module.css";

export function NearMisses() {
  return (
    <ul className={styles.warnings}>
      {useStatus()?.near_misses?.map(({ file, format, reason }) => (
        <li key={[file, format].join()}>
          <p>
            Not read as {format}: {reason}.
          </p>
          <code>{file}</code>
        </li>
      ))}
    </ul>
  );
}

/** For the foot of the run list, where one looks for a run that is missing. */
export function NearMissesButton() {
  const [open, setOpen] = useState(false);
  const count = new Set(useStatus()?.near_misses?.map(({ file }) => file)).size;
  if (!count) return null;
  const title = `${plural(count, "file")} not read`;
  return (
    <>
      <Button variant="ghost" small onClick={() => setOpen(true)}>
        {title}
      </Button>
      {open && (
        <Dialog title={title} size="large" onClose={() => setOpen(false)}>
          <NearMisses />
        </Dialog>
      )}
    </>
  );
}
