import { useMemo } from "react";
import { useApi } from "@/api/useApi";
import { formatCount, plural } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { flag, oneOf, optionalNumber, useUrlState } from "@/state/url";
import type { Board, PanelProps } from "@/summaries/board";
import { useAllWrites } from "@/summaries/steps";
import { TagBoard } from "@/summaries/TagBoard";
import { Badge, Empty, Field, QueryGate, Segmented, Switch, TextInput } from "@/ui";
import { Bands } from "./Bands";
import styles from "./histograms.module.css";
import { Overlay, Ridge } from "./Outlines";
import { toSeries } from "./series";

/** `steps` is the most that a card draws legibly. The dialog draws three times as many. */
const MODES = {
  ridge: { label: "Ridge", Chart: Ridge, steps: 40 },
  overlay: { label: "Overlay", Chart: Overlay, steps: 40 },
  bands: { label: "Percentiles", Chart: Bands, steps: 200 },
};
const CHOICES = ["ridge", "overlay", "bands"] as const;

const BOARD: Board = {
  kind: "histogram",
  noun: "histograms",
  width: 320,
  height: 250,
  allSteps: true,
  Controls: ({ large }) => large && <Controls />,
  Panel: HistogramPanel,
};

const useMode = () => useUrlState("mode", oneOf(...CHOICES));
const useFullRange = () => useUrlState("full_range", flag());
const useBound = (key: "from" | "to") => useUrlState(key, optionalNumber());

export default function HistogramsView() {
  return (
    <TagBoard board={BOARD}>
      <Controls />
    </TagBoard>
  );
}

function Controls() {
  const [mode, setMode] = useMode();
  const [fullRange, setFullRange] = useFullRange();
  const options = CHOICES.map((value) => ({ value, label: MODES[value].label }));
  return (
    <div className={styles.controls}>
      <Segmented label="Show as" value={mode} options={options} onChange={setMode} />
      <Field label="Steps">
        <Bound name="from" />
        <Bound name="to" />
      </Field>
      <Switch label="Full range" checked={fullRange} onChange={setFullRange} />
    </div>
  );
}

function Bound({ name }: { name: "from" | "to" }) {
  const [step, setStep] = useBound(name);
  return (
    <TextInput
      type="number"
      label={`Steps ${name}`}
      placeholder={name}
      className={styles.bound}
      value={String(step ?? "")}
      onChange={(text) => setStep(text ? Math.round(Number(text)) : null)}
    />
  );
}

function HistogramPanel({ run, tag, large }: PanelProps) {
  const { Chart, steps } = MODES[useMode()[0]];
  const color = useRuns().colorOf(run);
  const query = useApi("/histograms/binned", {
    run,
    tag,
    max_items: large ? 3 * steps : steps,
    all_writes: useAllWrites()[0],
    bins: large ? 81 : 41,
    full_range: useFullRange()[0],
    step_min: useBound("from")[0],
    step_max: useBound("to")[0],
  });
  const series = useMemo(() => query.data && toSeries(query.data), [query.data]);
  return (
    <QueryGate query={query}>
      {({ items, total, clipped, first_clipped_step: clippedFrom, first_nonfinite_step: faultyStep }) => (
        <>
          <div className={styles.notes}>
            {faultyStep !== null && <Badge tone="danger">Non-finite at step {formatCount(faultyStep)}</Badge>}
            {clippedFrom !== null && (
              <Badge
                tone="warning"
                title="They reach far beyond the others. Switch on Full range to see them whole."
              >
                {plural(clipped, "step")} cut off, {clipped > 1 ? "from" : "at"} step{" "}
                {formatCount(clippedFrom)}
              </Badge>
            )}
            {total > items.length && (
              <Badge title="Narrow the steps to see every one.">
                {items.length} of {plural(total, "step")}
              </Badge>
            )}
          </div>
          {series?.steps.length ? (
            <Chart label={tag} series={series} color={color} />
          ) : (
            <Empty title="No steps to show" />
          )}
        </>
      )}
    </QueryGate>
  );
}
