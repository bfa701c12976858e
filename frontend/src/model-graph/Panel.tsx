/** The panels beside a canvas, and the lists in them. On a narrow screen they go below it. */
import { type ComponentProps, type ReactNode, useState } from "react";
import { classes } from "@/lib/classes";
import { formatCount } from "@/lib/format";
import { Button, Swatch } from "@/ui";
import styles from "./panel.module.css";

const PAGE = 50;

/** Canvases and panels, side by side. */
export function Split({ className, ...rest }: ComponentProps<"div">) {
  return <div className={classes(styles.split, className)} {...rest} />;
}

export function Panel({ label, wide, children }: { label: string; wide?: boolean; children: ReactNode }) {
  return (
    <aside aria-label={label} className={classes(styles.panel, wide && styles.wide)}>
      {children}
    </aside>
  );
}

export function Heading({
  title,
  colour,
  children,
}: {
  title: string;
  colour?: string;
  children?: ReactNode;
}) {
  return (
    <header className={styles.heading}>
      {colour && <Swatch color={colour} />}
      <h2>{title}</h2>
      {children}
    </header>
  );
}

export function Legend({ entries }: { entries: [colour: string, text: string][] }) {
  return (
    <p className={styles.legend}>
      {entries.map(([colour, text]) => (
        <span key={colour}>
          <Swatch color={colour} /> {text}
        </span>
      ))}
    </p>
  );
}

export function Section({ title, count, children }: { title: string; count?: number; children: ReactNode }) {
  if (count === 0) return null;
  return (
    <section aria-label={title} className={styles.section}>
      <h3>
        {title} {count !== undefined && <span>{formatCount(count)}</span>}
      </h3>
      {children}
    </section>
  );
}

interface RowProps extends Omit<ComponentProps<"button">, "title"> {
  title: string;
  colour?: string;
  aside?: ReactNode;
  current?: boolean;
}

/** Something to go to, with its children as a second line. */
export function Row({ title, colour, aside, current, children, ...rest }: RowProps) {
  return (
    <button type="button" className={styles.row} aria-current={current} {...rest}>
      <span className={styles.first}>
        {colour && <Swatch color={colour} />}
        <span className={styles.name} title={title}>
          <bdi>{title}</bdi>
        </span>
        <small>{aside}</small>
      </span>
      {children && <small>{children}</small>}
    </button>
  );
}

/** A long list, a page at a time. `count` is the true length, when the server sent only the first items. */
export function Rows<T>(props: {
  items: readonly T[];
  count?: number;
  children(item: T, index: number): ReactNode;
}) {
  const { items, count = items.length, children } = props;
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown ? (
        <Button small variant="ghost" onClick={() => setShown(shown * 4)}>
          Show more
        </Button>
      ) : (
        count > items.length && <Hint>and {formatCount(count - items.length)} more</Hint>
      )}
    </>
  );
}

export function Hint({ className, ...rest }: ComponentProps<"p">) {
  return <p className={classes(styles.hint, className)} {...rest} />;
}
