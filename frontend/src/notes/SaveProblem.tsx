/** Say why a change was not saved, or why none can be. */
import { Lock } from "lucide-react";
import styles from "./notes.module.css";
import { useReadOnlyReason } from "./useSave";

export function SaveProblem({ error }: { error?: Error | string | null }) {
  return (
    error && (
      <p role="alert" className={styles.problem}>
        Not saved. {error instanceof Error ? error.message : error}
      </p>
    )
  );
}

export function ReadOnlyNotice() {
  const reason = useReadOnlyReason();
  return (
    reason && (
      <p className={styles.notice}>
        <Lock size={13} />
        {reason}
      </p>
    )
  );
}
