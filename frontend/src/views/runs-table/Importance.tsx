/** How much each hyperparameter matters for the chosen metric, among the selected runs. */
import { TriangleAlert } from "lucide-react";
import type { Answer } from "@/api/client";
import { useApi } from "@/api/useApi";
import { plural } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { Card, Empty, QueryGate } from "@/ui";
import { isHparam, nameOf, titleOf } from "./columns";
import styles from "./plots.module.css";
import type { PlotProps } from "./plotting";
import { useChosenColumns } from "./useComparison";

const percent = (share: number) => `${Math.round(100 * share)}%`;

export function Importance({ comparison: { columns }, metric }: PlotProps) {
  const { param } = useRuns();
  const [chosen] = useChosenColumns();
  const hparam = chosen.length ? columns.filter(isHparam).map(nameOf) : [];
  const query = useApi("/table/importance", { metric, run: param, hparam });
  return (
    <Card
      title={`Importance for ${titleOf(metric)}`}
      aria-label="Importance"
      aria-busy={query.isPlaceholderData}
      className={styles.importance}
      flush
    >
      {param?.length === 0 ? (
        <Empty title="No runs selected" />
      ) : (
        <QueryGate query={query}>{(answer) => <Effects answer={answer} />}</QueryGate>
      )}
    </Card>
  );
}

function Effects({ answer: { effects, runs, explained, caution } }: { answer: Answer<"/table/importance"> }) {
  if (!effects.length) return <Empty title="No estimate">{caution}</Empty>;
  return (
    <div className={styles.effects}>
      {caution && (
        <p role="note">
          <TriangleAlert size={14} />
          {caution}
        </p>
      )}
      <table>
        <thead>
          <tr>
            <th>Hyperparameter</th>
            <th colSpan={2}>Importance</th>
            <th title="Pearson's correlation with the metric. Categories have none.">Correlation</th>
          </tr>
        </thead>
        <tbody>
          {effects.map(({ hparam, importance, correlation }) => (
            <tr key={hparam}>
              <th scope="row" title={hparam}>
                {hparam}
              </th>
              <td className={styles.track}>
                <span style={{ width: percent(importance) }} />
              </td>
              <td>{percent(importance)}</td>
              <td>
                {correlation === null
                  ? "–"
                  : correlation.toLocaleString("en-US", {
                      signDisplay: "exceptZero",
                      minimumFractionDigits: 2,
                      maximumFractionDigits: 2,
                    })}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <small>
        From {plural(runs, "run")}. The hyperparameters explain {percent(explained)} of their ranking.
      </small>
    </div>
  );
}
