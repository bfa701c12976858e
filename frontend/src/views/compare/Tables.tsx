/** The settings in which two trainings differ, and their results. */
import type { ReactNode } from "react";
import type { Answer } from "@/api/client";
import { digitsFor, formatCount, formatDifference, formatNumber, plural } from "@/lib/format";
import { RunName } from "@/runs/RunName";
import { Badge, Card } from "@/ui";
import table from "@/ui/table.module.css";
import styles from "./compare.module.css";

export type Comparison = Answer<"/compare">;
type Metric = Comparison["metrics"][number];

const MAX_ROWS = 500;
const GOALS = { min: "lowest", max: "highest", last: "last" };

interface PairTableProps {
  comparison: Comparison;
  subject: string;
  more?: readonly string[];
  count: number;
  children: ReactNode;
}

function PairTable({ comparison: { a, b }, subject, more = [], count, children }: PairTableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls.
    <div className={styles.scroller} tabIndex={0}>
      <table className={`${table.table} ${styles.pair}`}>
        <thead>
          <tr>
            <th>{subject}</th>
            <th>
              <RunName name={a.name} />
            </th>
            <th>
              <RunName name={b.name} />
            </th>
            {more.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
      {count > MAX_ROWS && (
        <p className={styles.note}>
          <code>mindview compare</code> lists {formatCount(count - MAX_ROWS)} more.
        </p>
      )}
    </div>
  );
}

export function SettingsCard({ comparison }: { comparison: Comparison }) {
  const { settings, same_settings: same } = comparison;
  return (
    <Card
      flush
      aria-label="Settings that differ"
      title="Settings that differ"
      badges={<Badge>{formatCount(settings.length)}</Badge>}
    >
      {settings.length > 0 && (
        <PairTable comparison={comparison} subject="Setting" count={settings.length}>
          {settings.slice(0, MAX_ROWS).map(({ name, a, b, incidental }) => (
            <tr key={name} className={incidental ? styles.muted : undefined}>
              <td>{name}</td>
              <td>{String(a ?? "–")}</td>
              <td>{String(b ?? "–")}</td>
            </tr>
          ))}
        </PairTable>
      )}
      <p className={styles.note}>
        {same || settings.length
          ? `Equal in both: ${plural(same, "setting")}.`
          : "Neither logged any settings."}
      </p>
    </Card>
  );
}

export function MetricsCard({ comparison }: { comparison: Comparison }) {
  const { metrics } = comparison;
  return (
    <Card flush aria-label="Metrics" title="Metrics" badges={<Badge>{formatCount(metrics.length)}</Badge>}>
      <PairTable
        comparison={comparison}
        subject="Metric"
        more={["Difference", "Part at step"]}
        count={metrics.length}
      >
        {metrics.slice(0, MAX_ROWS).map((metric) => (
          <MetricRow key={metric.tag} metric={metric} />
        ))}
      </PairTable>
    </Card>
  );
}

function MetricRow({ metric: { tag, goal, a, b, parts_at } }: { metric: Metric }) {
  const which = goal ?? "last";
  const values = [a, b].map((each) => Number(each?.[which]));
  const difference = values[1] - values[0];
  const better = goal && difference ? Number(difference > 0 === (goal === "max")) : undefined;
  const digits = digitsFor(values.filter(Number.isFinite));
  return (
    <tr>
      <td>
        {tag} <small>{GOALS[which]}</small>
      </td>
      {[a, b].map((each, side) => {
        const step = goal && each?.[`${goal}_step`];
        return (
          <td key={side ? "b" : "a"} className={side === better ? styles.better : undefined}>
            {each ? formatNumber(each[which], digits) : "–"}
            {step != null && <small> at {formatCount(step)}</small>}
          </td>
        );
      })}
      <td>{Number.isNaN(difference) ? "–" : formatDifference(difference)}</td>
      <td>{parts_at === null ? "–" : formatCount(parts_at)}</td>
    </tr>
  );
}
