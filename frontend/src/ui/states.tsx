/** What a view or card shows in place of its data. Each fills its parent and centres itself. */

import { CircleAlert, Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "@/lib/classes";
import { Button } from "./Button";
import styles from "./layout.module.css";

export function Spinner({ label = "Loading" }: { label?: string }) {
  return <span role="img" aria-label={label} title={label} className={styles.spinner} />;
}

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <div role="status" className={classes(styles.state, styles.late)}>
      <Spinner />
      {label}
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, action, children }: EmptyProps) {
  return (
    <div className={styles.state}>
      <Icon size={24} strokeWidth={1.5} />
      <h2>{title}</h2>
      {children && <div className={styles.detail}>{children}</div>}
      {action}
    </div>
  );
}

export function ErrorState({
  error,
  title = "Could not load this",
  action,
}: Partial<EmptyProps> & { error: unknown }) {
  return (
    <div role="alert" className={styles.error}>
      <Empty icon={CircleAlert} title={title} action={action}>
        {error instanceof Error ? error.message : String(error)}
      </Empty>
    </div>
  );
}

interface QueryGateProps<T> {
  query: { data: T | undefined; error: unknown; refetch?(): unknown };
  children(data: T): ReactNode;
}

/** A query's data once there is some, and until then its loading or error state. */
export function QueryGate<T>({ query, children }: QueryGateProps<T>) {
  if (query.data !== undefined) return children(query.data);
  const retry = query.refetch && <Button onClick={() => query.refetch?.()}>Try again</Button>;
  return query.error ? <ErrorState error={query.error} action={retry} /> : <Loading />;
}

/** Trouble that concerns the whole page. */
export function Banner({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div role="alert" className={styles.banner}>
      <Icon size={14} />
      {children}
    </div>
  );
}
