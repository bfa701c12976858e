/** The view's tables: figures to the right, long names cut, and rows that come a page at a time. */
import { type ComponentProps, type ReactNode, useState } from "react";
import { classes } from "@/lib/classes";
import { formatCount } from "@/lib/format";
import { Button } from "@/ui";
import shared from "@/ui/table.module.css";
import styles from "./profiler.module.css";

export const PAGE_ROWS = 200;

/** Mark cells with `data-number`, `data-name` or `data-bar`. */
export function Table({
  label,
  head,
  ...rest
}: ComponentProps<"tbody"> & { label: string; head: ReactNode }) {
  return (
    <table aria-label={label} className={classes(shared.table, styles.table)}>
      <thead>
        <tr>{head}</tr>
      </thead>
      <tbody {...rest} />
    </table>
  );
}

/** MindSpore names an operator by a long path, whose last part tells it from the others. So that goes first. */
export function OperatorName({ name }: { name: string }) {
  const [, scope, own] = /^(\S+)\/([^\s/]+)$/.exec(name) ?? [];
  if (!own) return name;
  return (
    <>
      {own} <span className={styles.muted}>in {scope}</span>
    </>
  );
}

/** How many rows to show, and the button that adds to them. */
export function usePages(size = PAGE_ROWS): [number, (total: number) => ReactNode] {
  const [limit, setLimit] = useState(size);
  const more = (total: number) =>
    total > limit && (
      <div className={styles.more}>
        {formatCount(limit)} of {formatCount(total)}
        <Button small onClick={() => setLimit(limit + size)}>
          Show more
        </Button>
      </div>
    );
  return [limit, more];
}
