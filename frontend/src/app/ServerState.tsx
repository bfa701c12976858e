/** What the server says of itself: progress, warnings, and whether it answers at all. */

import { TriangleAlert, Unplug } from "lucide-react";
import { useState } from "react";
import { useStatus, useUnreachable } from "@/api/status";
import { formatCount, plural } from "@/lib/format";
import { UnsavedBanner } from "@/notes/UnsavedBanner";
import { Banner, Button, Dialog, Spinner } from "@/ui";
import styles from "./app.module.css";

const WARNINGS_PER_PAGE = 200;

export function Progress() {
  const status = useStatus();
  if (!status?.loading) return null;
  return (
    <div role="status" className={styles.progress}>
      <Spinner />
      <span className={styles.wide}>
        {status.runs
          ? `Reading runs: ${formatCount(status.loaded)} of ${formatCount(status.runs)}`
          : "Looking for runs"}
      </span>
      <progress aria-label="Runs read" value={status.loaded} max={status.runs || 1} />
    </div>
  );
}

export function Warnings() {
  const warnings = useStatus()?.warnings ?? [];
  const [shown, setShown] = useState(0);
  if (!warnings.length) return null;
  const title = plural(warnings.length, "warning");
  const showMore = () => setShown(shown + WARNINGS_PER_PAGE);
  return (
    <>
      <Button
        variant="ghost"
        icon={TriangleAlert}
        className={styles.warningButton}
        aria-label={title}
        onClick={showMore}
      >
        <span className={styles.wide}>{title}</span>
      </Button>
      {shown > 0 && (
        <Dialog title={title} size="large" onClose={() => setShown(0)}>
          <ul className={styles.warnings}>
            {warnings.slice(0, shown).map(({ run, file, offset, message }) => (
              <li key={[run, file, offset, message].join()}>
                <p>{message}</p>
                <code>
                  {[run, file, offset ? `byte ${formatCount(offset)}` : ""].filter(Boolean).join(" · ")}
                </code>
              </li>
            ))}
          </ul>
          {warnings.length > shown && <Button onClick={showMore}>Show more</Button>}
        </Dialog>
      )}
    </>
  );
}

export function Banners() {
  return (
    <>
      {useUnreachable() && (
        <Banner icon={Unplug}>
          The server is unreachable, so this page may be out of date. Trying again…
        </Banner>
      )}
      <UnsavedBanner />
    </>
  );
}
