/** Each step's histogram as an outline: one behind another, or all on one baseline. */
import { useCallback, useMemo } from "react";
import { Facts, type Frame, Plot, type Point, polyline } from "@/charts";
import { formatCount, formatNumber } from "@/lib/format";
import { nearest } from "@/lib/numbers";
import { type ChartProps, factsOf, type Series, type Step } from "./series";

const RIDGE_HEADROOM = 0.34;
/** A step that is one spike, as a bias is at first, is cut to this many typical peaks. */
const MAX_PEAKS = 3;

/** The pixel at which a count is drawn for a step. */
type Height = (frame: Frame, step: Step, count: number) => number;

function peakOf({ steps }: Series): number {
  const peaks = steps.map(({ counts }) => Math.max(...counts)).filter(Boolean);
  peaks.sort((a, b) => a - b);
  return Math.min(peaks[peaks.length - 1], MAX_PEAKS * peaks[peaks.length >> 1]) || 1;
}

function outline({ centres, range }: Series, frame: Frame, step: Step, height: Height): string {
  const [counts, values] = [
    [0, ...step.counts, 0],
    [range[0], ...centres, range[1]],
  ];
  return polyline(values.map((value, index) => [frame.x(value), height(frame, step, counts[index])]));
}

function inspect(series: Series, height: Height, frame: Frame, pointer: Point) {
  const { centres, edges, steps } = series;
  const bin = nearest([...centres.keys()], (index) => frame.x(centres[index]) - pointer.x) ?? 0;
  const step = nearest(steps.toReversed(), (each) => height(frame, each, each.counts[bin]) - pointer.y);
  if (!step) return undefined;
  const facts = {
    Step: formatCount(step.step),
    Bin: `${formatNumber(edges[bin], 3)} to ${formatNumber(edges[bin + 1], 3)}`,
    Count: formatNumber(step.counts[bin], 3),
  };
  return {
    marks: (
      <>
        <path d={outline(series, frame, step, height)} fill="none" stroke="var(--text)" strokeWidth={1.5} />
        <circle
          cx={frame.x(centres[bin])}
          cy={height(frame, step, step.counts[bin])}
          r={3}
          fill="var(--text)"
        />
      </>
    ),
    readout: <Facts facts={{ ...facts, ...factsOf(step) }} />,
  };
}

/** From 0 for the oldest step to 1 for the newest. */
const recency = (index: number, { steps }: Series) => (steps.length > 1 ? index / (steps.length - 1) : 1);

export function Ridge({ label, series, color }: ChartProps) {
  const [first, last] = series.span;
  const height = useMemo((): Height => {
    const peak = peakOf(series);
    const room = ({ y }: Frame) => y(first) - 8;
    return (frame, { step }, count) => frame.y(step) - room(frame) * Math.min(1, count / peak);
  }, [series, first]);
  const draw = useCallback(
    (frame: Frame) =>
      series.steps.map((step, index) => (
        <path
          key={step.step}
          d={outline(series, frame, step, height)}
          fill={`color-mix(in oklab, ${color} ${25 + 65 * recency(index, series)}%, var(--surface))`}
          stroke={step.faulty ? "var(--danger)" : `color-mix(in oklab, ${color} 75%, var(--text))`}
          strokeWidth={step.faulty ? 1.2 : 0.6}
          strokeDasharray={step.faulty ? "4 3" : undefined}
        />
      )),
    [series, color, height],
  );
  return (
    <Plot
      label={label}
      x={{ domain: series.range }}
      y={{ domain: [last, first === last ? first - 0.5 : first], kind: "step", title: "step" }}
      headroom={first === last ? 0.9 : RIDGE_HEADROOM}
      draw={draw}
      inspect={(frame, pointer) => inspect(series, height, frame, pointer)}
    />
  );
}

const onBaseline: Height = ({ y }, _, count) => y(count);

export function Overlay({ label, series, color }: ChartProps) {
  const draw = useCallback(
    (frame: Frame) =>
      series.steps.map((step, index) => (
        <path
          key={step.step}
          d={outline(series, frame, step, onBaseline)}
          fill="none"
          stroke={step.faulty ? "var(--danger)" : color}
          strokeWidth={recency(index, series) === 1 ? 2 : 1}
          opacity={0.2 + 0.8 * recency(index, series) ** 3}
        />
      )),
    [series, color],
  );
  return (
    <Plot
      label={label}
      x={{ domain: series.range }}
      y={{ domain: [0, peakOf(series)], title: "count" }}
      draw={draw}
      inspect={(frame, pointer) => inspect(series, onBaseline, frame, pointer)}
    />
  );
}
