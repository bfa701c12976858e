/** Name the lines. An entry with an owner is a button that emphasises it. */

import { formatCount } from "@/lib/format";
import { type NamePart, nameSplitter } from "@/lib/names";
import { Name } from "../Name";
import { pointedOwner } from "./cursor";
import styles from "./line.module.css";
import type { LegendEntry } from "./model";

const MAX_ENTRIES = 100;

export function LineSample({
  entry: { color, dash },
  parts,
}: {
  entry: LegendEntry;
  parts: readonly NamePart[];
}) {
  return (
    <span className={styles.sample}>
      <svg width={18} height={6} aria-hidden="true">
        <path d="M0 3h18" stroke={color} strokeWidth={2.25} strokeDasharray={dash?.join(" ")} />
      </svg>
      <Name parts={parts} />
    </span>
  );
}

interface LegendProps {
  entries: readonly LegendEntry[];
  focus?: string;
  onFocus(owner: string | undefined): void;
}

export function Legend({ entries, focus, onFocus }: LegendProps) {
  const partsOf = nameSplitter(entries.map(({ label }) => label));
  return (
    <ul aria-label="Legend" className={styles.legend}>
      {entries.slice(0, MAX_ENTRIES).map((entry) => (
        <li key={[entry.label, entry.owner].join()} title={entry.label}>
          {entry.owner === undefined ? (
            <LineSample entry={entry} parts={partsOf(entry.label)} />
          ) : (
            <button
              type="button"
              aria-label={entry.label}
              aria-pressed={entry.owner === focus}
              onClick={() => onFocus(entry.owner === focus ? undefined : entry.owner)}
              onPointerEnter={() => pointedOwner.set(entry.owner)}
              onPointerLeave={() => pointedOwner.set(undefined)}
            >
              <LineSample entry={entry} parts={partsOf(entry.label)} />
            </button>
          )}
        </li>
      ))}
      {entries.length > MAX_ENTRIES && <li>and {formatCount(entries.length - MAX_ENTRIES)} more</li>}
    </ul>
  );
}
