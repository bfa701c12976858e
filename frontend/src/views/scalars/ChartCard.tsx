/** A chart in the grid, or filling the screen. */

import { History, ListOrdered, Maximize2, TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Legend } from "@/charts/line/Legend";
import { LineChart } from "@/charts/line/LineChart";
import { formatCount, plural } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { updateUrl } from "@/state/url";
import { Badge, Button, Card, Dialog, ErrorState, IconButton, Tooltip } from "@/ui";
import saved from "../saved/slots";
import { ChartActions } from "./ChartActions";
import type { ChartSpec } from "./charts";
import styles from "./scalars.module.css";
import { READINGS, useXAxis } from "./settings";
import { legendOf } from "./traces";
import { type ChartState, useChart } from "./useChart";
import { MAX_RUNS_DRAWN } from "./useCurves";

interface Parts {
  chart: ChartSpec;
  state: ChartState;
}

function Badges({ chart, state }: Parts) {
  const { curves, omittedRuns, readAs, setReadAs, switched, toggleAxis } = state;
  const replaced = curves.reduce((sum, curve) => sum + curve.replaced, 0);
  const allWrites = readAs === "writes";
  const unordered =
    switched === false && !chart.xTag && !allWrites ? curves.filter((curve) => curve.unordered).length : 0;
  const hint = allWrites
    ? "Showing every write, in the order written. Click to show only the points that stand."
    : `A resume went back to an earlier step, and replaced ${plural(replaced, "point")}. Click to show all writes.`;
  return (
    <>
      {replaced > 0 && (
        <Tooltip text={hint}>
          <Button
            variant="ghost"
            small
            icon={History}
            pressed={allWrites}
            onClick={() => setReadAs(allWrites ? "auto" : "writes")}
          >
            {formatCount(replaced)} replaced
          </Button>
        </Tooltip>
      )}
      {readAs !== "auto" && !(allWrites && replaced) && (
        <Tooltip text="You chose how this chart reads steps that go back. Click to have that worked out again.">
          <Button variant="ghost" small pressed onClick={() => setReadAs("auto")}>
            {READINGS[readAs]}
          </Button>
        </Tooltip>
      )}
      {unordered > 0 && (
        <Tooltip
          text={`The steps of ${plural(unordered, "line")} repeat or go back. Click to draw in write order.`}
        >
          <Button variant="ghost" small icon={ListOrdered} onClick={toggleAxis}>
            {formatCount(unordered)} unordered
          </Button>
        </Tooltip>
      )}
      {omittedRuns > 0 && (
        <Tooltip text={`The ${MAX_RUNS_DRAWN} newest runs are drawn. Click to draw all, or group the runs.`}>
          <Button variant="ghost" small className={styles.omitted} onClick={() => updateUrl({ draw_all: 1 })}>
            {plural(omittedRuns, "more run")}
          </Button>
        </Tooltip>
      )}
      {!!chart.omitted && <Badge tone="warning">{plural(chart.omitted, "more tag")} left out</Badge>}
    </>
  );
}

function Body({ chart, state, legend }: Parts & { legend: boolean }) {
  const { figure, markers, busy, error, setZoom } = state;
  const { tag: xTag } = useXAxis();
  const { labelOf } = useRuns();
  const entries = legendOf(
    chart,
    state.curves,
    figure.traces,
    state.grouped ? String : legend ? labelOf : undefined,
  );
  const nothing = xTag
    ? `No selected run has both this and ${xTag} at the same steps.`
    : state.curves.some(({ x }) => x.length)
      ? "These logs hold no times. Choose another x axis."
      : "No selected run has points here.";
  return (
    <>
      <LineChart figure={figure} markers={markers} busy={busy && !error} onZoom={setZoom}>
        {error ? (
          <ErrorState error={error} />
        ) : (
          <p className={styles.nothing}>{busy ? "Loading…" : nothing}</p>
        )}
      </LineChart>
      {entries.length > 0 && (
        <Legend entries={entries} focus={figure.focus} onFocus={(focus) => updateUrl({ focus, at: null })} />
      )}
    </>
  );
}

export const ChartCard = memo(({ chart }: { chart: ChartSpec }) => {
  const state = useChart(chart, false);
  return (
    <Card
      flush
      title={chart.title}
      badges={<Badges chart={chart} state={state} />}
      actions={
        <ChartActions chart={chart} state={state}>
          {!chart.runs && (
            <IconButton
              icon={Maximize2}
              label="Full screen"
              small
              onClick={() => updateUrl({ open: chart.id })}
            />
          )}
        </ChartActions>
      }
    >
      <Body chart={chart} state={state} legend={false} />
    </Card>
  );
});

export function FullChart({ chart, controls }: { chart: ChartSpec; controls: ReactNode }) {
  const state = useChart(chart, true);
  return (
    <Dialog
      size="full"
      title={chart.title}
      onClose={() => updateUrl({ open: null })}
      actions={
        <>
          <Badges chart={chart} state={state} />
          <ChartActions chart={chart} state={state} />
          {saved.HeaderItem && <saved.HeaderItem />}
        </>
      }
    >
      <div className={styles.controls}>{controls}</div>
      {state.markers
        .filter(({ active }) => active)
        .map(({ text }) => (
          <p key={text} className={styles.finding}>
            <TriangleAlert size={15} />
            {text}
          </p>
        ))}
      <Body chart={chart} state={state} legend />
      <p className={styles.hint}>
        Drag to zoom, Shift-drag to pan, Ctrl-scroll to zoom in steps, double-click to reset.
      </p>
    </Dialog>
  );
}
