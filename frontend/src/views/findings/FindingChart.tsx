/** A finding's own curve around its step, or for a slowdown the time that steps take. */
import { useMemo } from "react";
import { useApi } from "@/api/useApi";
import { Legend } from "@/charts/line/Legend";
import { LineChart } from "@/charts/line/LineChart";
import type { Figure, Marker, Trace, Zoom } from "@/charts/line/model";
import { useRuns } from "@/runs/useRuns";
import { ErrorState } from "@/ui";
import { useOwnZoom } from "../scalars/settings";
import type { Finding } from "./kinds";

const MAX_POINTS = 2000;
const OTHER_LINE = "#8b95a5";

interface Drawn {
  /** Which job or rank. */
  line: string;
  x: number[];
  y: number[];
  /** Where the finding is on the x axis, if it is in sight. */
  at?: number;
}

interface Props {
  finding: Finding;
  /** Show the whole curve, and not only the part around the finding. */
  whole: boolean;
  log: boolean;
}

function usePace(finding: Finding, enabled: boolean) {
  const { run, tag, step, by_step } = finding;
  const { data, error, isFetching } = useApi("/findings/pace", { run, tag }, { enabled });
  const lines = useMemo(
    () =>
      data?.lines.map(({ line, x, seconds }): Drawn => {
        return { line, x, y: seconds.map(Number), at: by_step ? x.find((each) => each > step) : undefined };
      }),
    [data, step, by_step],
  );
  const widest = Math.max(1, ...(data?.lines.map(({ intervals }) => intervals) ?? []));
  return { lines, error, isFetching, notice: widest > 1 ? `Medians of ${widest} intervals` : undefined };
}

function useValues(finding: Finding, zoom: Zoom | undefined, enabled: boolean) {
  const { run, tag, step, wall_time, by_step, replaced } = finding;
  const { data, error, isFetching } = useApi(
    "/scalars",
    {
      run,
      tag,
      all_lines: true,
      all_writes: replaced,
      x: by_step ? "step" : "write",
      x_min: zoom?.x[0],
      x_max: zoom?.x[1],
      max_points: MAX_POINTS,
    },
    { enabled },
  );
  const lines = useMemo(
    () =>
      data?.series.map(({ line, steps, positions, wall_times, values }): Drawn => {
        const [x, y] = [(!by_step && positions) || steps, values.map(Number)];
        if (by_step) return { line, x, y, at: step };
        // Many writes share its step. Their times tell them apart, or else it is about the worst of them.
        const distance = (at: number) => Math.abs(Number(wall_times[at]) - Number(wall_time));
        const height = (at: number) => (Number.isFinite(y[at]) ? y[at] : Number.MAX_VALUE);
        const [nearest] = [...steps.keys()]
          .filter((at) => steps[at] === step)
          .sort((a, b) => distance(a) - distance(b) || height(b) - height(a));
        return { line, x, y, at: x[nearest] };
      }),
    [data, step, wall_time, by_step],
  );
  return {
    lines,
    error,
    isFetching,
    notice: replaced ? "With the points that a resume replaced" : undefined,
  };
}

export function FindingChart({ finding, whole, log }: Props) {
  const { run, tag, kind, from_step, to_step, by_step, message } = finding;
  const slowdown = kind === "slowdown";
  const { colorOf, labelOf } = useRuns();
  const [ownZoom, setZoom] = useOwnZoom("finding");
  const around = !whole && !slowdown && by_step && from_step < to_step;
  const zoom = useMemo(
    (): Zoom | undefined => ownZoom ?? (around ? { x: [from_step, to_step] } : undefined),
    [ownZoom, around, from_step, to_step],
  );
  const [pace, values] = [usePace(finding, slowdown), useValues(finding, zoom, !slowdown)];
  const { lines, error, isFetching, notice } = slowdown ? pace : values;
  const [color, name] = [colorOf(run), labelOf(run)];
  const { figure, markers } = useMemo(() => {
    const own = lines?.find(({ line }) => line === finding.line) ?? lines?.[0];
    const traces = (lines ?? []).map(
      (each): Trace => ({
        x: each.x,
        y: each.y,
        owner: run,
        label: each.line ? `${name}, ${each.line}` : name,
        color: each === own ? color : OTHER_LINE,
        valueTitle: slowdown ? "Seconds" : undefined,
      }),
    );
    const xLabel = by_step ? "Step" : "Write order";
    const figure: Figure = {
      title: slowdown ? "Time per step" : tag,
      traces,
      xKind: "step",
      xLabel,
      xTitle: xLabel,
      notices: notice ? [notice] : [],
      logY: log,
      // Evaluations and checkpoints take far longer than a step.
      ignoreOutliers: slowdown && !log,
      zoom,
    };
    const trace = traces.find(({ y }) => y === own?.y);
    const at = own?.at;
    const markers: Marker[] =
      trace && at !== undefined ? [{ kind: "finding", trace, x: at, text: message, active: true }] : [];
    return { figure, markers };
  }, [lines, finding.line, run, name, color, slowdown, tag, by_step, notice, log, zoom, message]);
  return (
    <>
      <LineChart figure={figure} markers={markers} busy={!error && !lines && isFetching} onZoom={setZoom}>
        {error ? <ErrorState error={error} /> : null}
      </LineChart>
      {figure.traces.length > 1 && <Legend entries={figure.traces.map(unowned)} onFocus={() => {}} />}
    </>
  );
}

const unowned = ({ label, color }: Trace) => ({ label, color });
