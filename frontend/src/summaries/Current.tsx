/** Keep one step's content from showing under another's number. */
import type { ReactNode } from "react";
import { useDebounced } from "@/lib/hooks";
import { Loading } from "@/ui";
import styles from "./summaries.module.css";

/** Whether something has been out of date for longer than a blink. Until then it stays, so nothing flickers. */
export const useOverdue = (stale: boolean) => useDebounced(stale, 100) && stale;

/** Stale content is hidden and not removed, so that a table keeps its place. */
export function Current({ stale, children }: { stale: boolean; children: ReactNode }) {
  const overdue = useOverdue(stale);
  return (
    <div aria-busy={stale} className={styles.current}>
      <div style={{ visibility: overdue ? "hidden" : undefined }}>{children}</div>
      {overdue && <Loading />}
    </div>
  );
}
