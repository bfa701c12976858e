/** Compare runs: a table of settings and results, with plots above it. */

import { ChartBarDecreasing, ChartScatter, SearchX, Waypoints, X } from "lucide-react";
import { useStatus } from "@/api/status";
import { useApi } from "@/api/useApi";
import { formatCount, plural } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { useNotes } from "@/notes/useNotes";
import { useRuns } from "@/runs/useRuns";
import { list, updateUrl, useUrlState } from "@/state/url";
import { Button, Empty, Field, Loading, QueryGate, Select, Spacer, Switch, Toolbar } from "@/ui";
import { describeBrush, withBrush } from "./brushes";
import { ColumnChooser } from "./ColumnChooser";
import { type Available, nameOf, STATISTICS, sourceOf } from "./columns";
import { FilterInput } from "./FilterInput";
import { Importance } from "./Importance";
import { useBrushes } from "./narrowing";
import { ParallelCoordinates } from "./ParallelCoordinates";
import { RunsTable } from "./RunsTable";
import styles from "./runs.module.css";
import { Scatter } from "./Scatter";
import { SelectionActions } from "./SelectionActions";
import {
  type Comparison,
  useComparison,
  useNameFilter,
  useOnlyDiffering,
  useShowHidden,
} from "./useComparison";

const PLOTS = [
  { id: "parallel", title: "Parallel", icon: Waypoints, Plot: ParallelCoordinates },
  { id: "scatter", title: "Scatter", icon: ChartScatter, Plot: Scatter },
  { id: "importance", title: "Importance", icon: ChartBarDecreasing, Plot: Importance },
];

export default function RunsView() {
  const { param, listed } = useRuns();
  const everything = useApi("/table/columns");
  // What differs, and what was validated, is judged among the selected runs. One alone differs from none.
  const among = param && param.length < 2 ? listed.map(({ name }) => name) : param;
  const own = useApi("/table/columns", { run: among?.length ? among : undefined });
  return (
    <QueryGate query={everything}>
      {(available) => (
        <QueryGate query={own}>
          {(selection) => <Table available={available} selection={selection} />}
        </QueryGate>
      )}
    </QueryGate>
  );
}

/** A sweep opens with its parallel coordinates. One empty name stands for no plot. */
function usePlots({ hparams }: Available): [readonly string[], (id: string) => void] {
  const [chosen, setChosen] = useUrlState("plot", list());
  const open = chosen.length
    ? chosen.filter(Boolean)
    : hparams.some(({ telling }) => telling)
      ? ["parallel"]
      : [];
  const toggle = (id: string) => {
    const next = toggled(open, id);
    setChosen(next.length ? next : [""]);
  };
  return [open, toggle];
}

/** It opens on what the `selection` has. Filters and the column chooser offer all that is `available`. */
function Table({ available, selection }: { available: Available; selection: Available }) {
  const comparison = useComparison(selection);
  const { query, metric, unbrushed } = comparison;
  const [open, toggle] = usePlots(available);
  const plots = PLOTS.filter(({ id }) => open.includes(id));
  return (
    <div className={styles.view}>
      <Toolbar>
        <FilterInput available={available} />
        {metric && (
          <>
            <fieldset aria-label="Plots" className={styles.cluster}>
              {PLOTS.map(({ id, title, icon }) => (
                <Button
                  key={id}
                  variant="ghost"
                  icon={icon}
                  pressed={open.includes(id)}
                  onClick={() => toggle(id)}
                >
                  {title}
                </Button>
              ))}
            </fieldset>
            {plots.length > 0 && <MetricPicker metric={metric} names={available.metrics} />}
          </>
        )}
      </Toolbar>
      <QueryGate query={query}>
        {() => (
          <>
            {metric && plots.length > 0 && unbrushed.length > 0 && (
              <div className={styles.plots}>
                {plots.map(({ id, Plot }) => (
                  <Plot key={id} comparison={comparison} metric={metric} />
                ))}
              </div>
            )}
            <section aria-label="Runs table" className={styles.sheet}>
              <TableBar available={available} comparison={comparison} />
              {comparison.rows.length ? <RunsTable comparison={comparison} /> : <NoRows />}
            </section>
          </>
        )}
      </QueryGate>
    </div>
  );
}

function MetricPicker({ metric, names }: { metric: string; names: readonly string[] }) {
  const [statistic, name] = [sourceOf(metric), nameOf(metric)];
  return (
    <Field label="Metric">
      <Select
        label="Statistic"
        value={statistic}
        options={STATISTICS}
        onChange={(next) => updateUrl({ metric: `${next}:${name}` })}
      />
      <Select
        label="Metric"
        value={name}
        options={names.includes(name) ? names : [name, ...names]}
        onChange={(next) => updateUrl({ metric: `${statistic}:${next}` })}
      />
    </Field>
  );
}

function Condition({ text, onClear }: { text: string; onClear(): void }) {
  return (
    <Button small pressed aria-label={`Clear ${text}`} title={text} onClick={onClear}>
      <span className={styles.clipped}>{text}</span>
      <X size={13} />
    </Button>
  );
}

function TableBar({ available, comparison }: { available: Available; comparison: Comparison }) {
  const { query, rows, columns } = comparison;
  const { selected, byName } = useRuns();
  const [brushes, setBrushes] = useBrushes();
  const [names, setNames] = useNameFilter();
  const [onlyDiffering, setOnlyDiffering] = useOnlyDiffering();
  const [showHidden, setShowHidden] = useShowHidden();
  const hidden = useNotes().hidden.filter((run) => byName.has(run)).length;
  const total = query.data?.total ?? 0;
  return (
    <div className={styles.bar}>
      <p role="status">
        <strong>
          {rows.length < total && `${formatCount(rows.length)} of `}
          {plural(total, "run")}
        </strong>
        {selected.length !== rows.length && ` · ${formatCount(selected.length)} selected`}
      </p>
      {names && <Condition text={`name ~ ${names}`} onClear={() => setNames("")} />}
      {brushes.map((brush) => (
        <Condition
          key={brush[0]}
          text={describeBrush(brush)}
          onClear={() => setBrushes(withBrush(brushes, brush[0]))}
        />
      ))}
      <Spacer />
      {hidden > 0 && (
        <Switch
          label={`Show hidden (${formatCount(hidden)})`}
          checked={showHidden}
          onChange={setShowHidden}
        />
      )}
      <Switch label="Only columns that differ" checked={onlyDiffering} onChange={setOnlyDiffering} />
      <div className={styles.cluster}>
        <ColumnChooser available={available} columns={columns} metric={comparison.metric} />
        <SelectionActions comparison={comparison} />
      </div>
    </div>
  );
}

function NoRows() {
  if (useStatus()?.loading) return <Loading label="Reading runs…" />;
  const clear = () => updateUrl({ where: null, brush: null, filter: null, hidden: 1 });
  return (
    <Empty icon={SearchX} title="No run matches" action={<Button onClick={clear}>Show every run</Button>}>
      A run that lacks a value fails every comparison with it.
    </Empty>
  );
}
