/** An operator's figures. */

import type { Schema } from "@/api/client";
import { Facts } from "@/charts";
import { classes } from "@/lib/classes";
import { type ApiNumber, formatCount, formatNumber } from "@/lib/format";
import table from "@/ui/table.module.css";
import styles from "./opcheck.module.css";
import { VerdictBadge } from "./verdicts";

const percent = (rate: ApiNumber) => `${formatNumber(rate, 6)}%`;

export function Metrics({
  output,
  metrics,
}: {
  output: Schema<"OutputResult">;
  metrics: Schema<"OutputMetrics">;
}) {
  const judged = (text: string, passed: boolean) => (
    <>
      {text} <VerdictBadge verdict={passed ? "pass" : "fail"} />
    </>
  );
  const counted = (found: number, expected: number) =>
    formatCount(found) + (expected ? ` (${formatCount(expected)} expected)` : "");
  return (
    <Facts
      look="ruled"
      facts={[
        ["Largest error ÷ allowed", judged(formatNumber(metrics.error_ratio, 3), output.passed)],
        ["Pass rate by relative error", judged(percent(metrics.rel_pass_rate), output.msit_passed)],
        ["msit's standard", output.msit_standard],
        ["Largest relative error", formatNumber(metrics.max_rel_error, 3)],
        ["Pass rate by absolute error", percent(metrics.abs_pass_rate)],
        ["Largest absolute error", formatNumber(metrics.max_abs_error, 3)],
        ["Cosine similarity", formatNumber(metrics.cosine_similarity, 10)],
        ["KL divergence", formatNumber(metrics.kl_divergence, 3)],
        ["NaN values", counted(metrics.nan_count, metrics.expected_nan_count)],
        ["Infinite values", counted(metrics.inf_count, metrics.expected_inf_count)],
      ]}
    />
  );
}

export function WorstElements({ elements }: { elements: Schema<"WorstElement">[] }) {
  return (
    <table className={classes(table.table, styles.facts)}>
      <thead>
        <tr>
          <th>Index</th>
          {["Expected", "Actual", "Error ÷ allowed"].map((title) => (
            <th key={title} className={table.number}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {elements.map(({ index, expected, actual, error_ratio }) => (
          <tr key={index.join()}>
            <th scope="row">[{index.join(", ")}]</th>
            <td className={table.number}>{formatNumber(expected)}</td>
            <td className={table.number}>{formatNumber(actual)}</td>
            <td className={table.number}>{formatNumber(error_ratio, 3)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
