/** Two trainings side by side. */
import { ArrowLeftRight, Columns2, Split } from "lucide-react";
import { useMemo, useState } from "react";
import { useApi } from "@/api/useApi";
import { formatCount } from "@/lib/format";
import { isTraining, RunState } from "@/runs/RunState";
import { useRuns } from "@/runs/useRuns";
import { text, updateUrl, useUrlState } from "@/state/url";
import { Button, Empty, IconButton, Loading, QueryGate, ScrollArea, Select, Swatch, Toolbar } from "@/ui";
import { ChartCard } from "@/views/scalars/ChartCard";
import { tagChart } from "@/views/scalars/charts";
import styles from "./compare.module.css";
import { type Comparison, MetricsCard, SettingsCard } from "./Tables";

const CHARTS_AT_ONCE = 6;

export default function CompareView() {
  const { ready, all, byName, selected, baseline, resolve } = useRuns();
  const [chosenA] = useUrlState("a", text());
  const [chosenB] = useUrlState("b", text());
  const candidates = [baseline, ...selected, ...all.map(({ name }) => name)].filter(
    (name) => name && byName.get(name)?.kinds.includes("scalar"),
  );
  const a = chosenA ? resolve(chosenA) : candidates.find((name) => name !== resolve(chosenB));
  const b = chosenB ? resolve(chosenB) : candidates.find((name) => name !== a);
  const query = useApi("/compare", { a: a ?? "", b: b ?? "" }, { enabled: !!a && !!b, keepPrevious: false });
  if (!ready) return <Loading />;
  if (!a || !b)
    return (
      <Empty icon={Columns2} title="Nothing to compare">
        This view needs two trainings.
      </Empty>
    );
  return (
    <>
      <Toolbar>
        <Picker label="First training" name={a} onChange={(a) => updateUrl({ a, b })} />
        <IconButton icon={ArrowLeftRight} label="Swap" onClick={() => updateUrl({ a: b, b: a })} />
        <Picker label="Second training" name={b} onChange={(b) => updateUrl({ a, b })} />
      </Toolbar>
      <QueryGate query={query}>
        {(comparison) => (
          <ScrollArea key={`${a}\n${b}`}>
            <div className={styles.page}>
              <p role="status" className={styles.verdict}>
                <Split size={15} />
                <span>{verdictOf(comparison)}</span>
              </p>
              <div className={styles.tables}>
                <SettingsCard comparison={comparison} />
                <MetricsCard comparison={comparison} />
              </div>
              <Charts comparison={comparison} />
            </div>
          </ScrollArea>
        )}
      </QueryGate>
    </>
  );
}

function Picker({ label, name, onChange }: { label: string; name: string; onChange(name: string): void }) {
  const { all, byName, colorOf } = useRuns();
  const run = byName.get(name);
  const options = all.filter(isTraining).map((each) => ({ value: each.name, label: each.label }));
  return (
    <div className={styles.picker}>
      <Swatch color={colorOf(name)} />
      <Select
        label={label}
        value={name}
        options={run && isTraining(run) ? options : [name, ...options]}
        onChange={onChange}
      />
      {run && <RunState run={run} />}
    </div>
  );
}

function verdictOf({ parts_at, metrics }: Comparison): string {
  if (!metrics.some(({ a, b }) => a && b)) return "They have no tag in common.";
  if (!parts_at)
    return metrics.some(({ shared_steps }) => shared_steps)
      ? "The curves do not part, beyond their noise."
      : "No curve of theirs shares a step.";
  const how = parts_at.at_once ? "differ from their first shared step," : "part at step";
  return `The curves ${how} ${formatCount(parts_at.step)}, in ${parts_at.tag}.`;
}

function Charts({ comparison: { a, b, metrics } }: { comparison: Comparison }) {
  const [shown, setShown] = useState(CHARTS_AT_ONCE);
  const curves = metrics.filter((each) => (each.a ?? each.b)?.min_step != null);
  // As text, so that a new answer about growing logs leaves the charts as they are.
  const tags = JSON.stringify(curves.slice(0, shown).map(({ tag }) => tag));
  const charts = useMemo(
    () => (JSON.parse(tags) as string[]).map((tag) => ({ ...tagChart(tag), runs: [a.name, b.name] })),
    [tags, a.name, b.name],
  );
  return (
    <>
      <div className={styles.charts}>
        {charts.map((chart) => (
          <ChartCard key={chart.id} chart={chart} />
        ))}
      </div>
      {curves.length > shown && (
        <Button className={styles.more} onClick={() => setShown(shown + CHARTS_AT_ONCE)}>
          More charts ({formatCount(curves.length - shown)})
        </Button>
      )}
    </>
  );
}
