/** The four parts of a step's time, as a bar, a legend and a read-out. */
import type { Schema } from "@/api/client";
import { Swatch } from "@/ui";
import { formatShare, formatUs } from "./profile";
import styles from "./profiler.module.css";

export type Split = Schema<"Split">;

export const PARTS = [
  { key: "compute_us", label: "Compute", color: "#5b7fe8" },
  { key: "communication_us", label: "Communication", color: "#e8963c" },
  { key: "loading_us", label: "Data loading", color: "#2fae8f" },
  { key: "idle_us", label: "Idle", color: "var(--border-strong)" },
] as const;

export const splitFacts = (split: Split) =>
  PARTS.map(
    ({ key, label }) => [label, `${formatUs(split[key])} (${formatShare(split[key], split.us)})`] as const,
  );

/** `full` is the time that fills the width. */
export function SplitBar({ split, full = split.us }: { split: Split; full?: number }) {
  const text = splitFacts(split)
    .map((fact) => fact.join(" "))
    .join(", ");
  return (
    <div
      role="img"
      aria-label={text}
      title={text}
      className={styles.bar}
      style={{ width: `${(100 * split.us) / (full || 1)}%` }}
    >
      {PARTS.map(({ key, color }) => (
        <span key={key} style={{ flexGrow: split[key] / (split.us || 1), background: color }} />
      ))}
    </div>
  );
}

export function SplitHeads() {
  return PARTS.map(({ key, label, color }) => (
    <th key={key} data-number>
      <Swatch color={color} /> {label}
    </th>
  ));
}

export function SplitCells({ split }: { split: Split }) {
  return PARTS.map(({ key }) => (
    <td key={key} data-number>
      {formatUs(split[key])}
    </td>
  ));
}
