/** Give curves their names, colours, bands and tooltip cells. */
import type { LegendEntry, Trace } from "@/charts/line/model";
import {
  digitsFor,
  formatCount,
  formatDifference,
  formatDuration,
  formatNumber,
  formatTime,
} from "@/lib/format";
import { nthColor } from "@/runs/colors";
import { type ChartSpec, titleOf } from "./charts";
import type { Curve } from "./curves";
import type { Axis } from "./settings";

const DASHES = [
  [6, 3],
  [1.5, 2.5],
  [8, 3, 1.5, 3],
  [12, 4],
  [3, 5],
];

export interface Look {
  owners: ReadonlyMap<string, { label: string; color: string }>;
  /** The owner that the others are measured against. */
  baseline?: string;
  band: "deviation" | "range";
  /** Set when the x axis is another scalar. */
  xTag?: string;
  axis: Axis;
}

function spreadBand({ x, y, spread }: Curve, kind: Look["band"]): Trace["band"] {
  if (!spread) return undefined;
  // One run alone has no deviation.
  const edge = (side: number) => y.map((mean, index) => mean + side * (spread.drawn.std[index] || 0));
  const [lower, upper] = kind === "range" ? [spread.drawn.min, spread.drawn.max] : [edge(-1), edge(1)];
  return [
    { x, y: lower },
    { x, y: upper },
  ];
}

/** The logged value less the baseline's at the same x. Between two of the baseline's points, that is interpolated. */
function difference({ x, y, raw = y }: Curve, index: number, baseline: Curve): string {
  const [xs, values] = [baseline.x, baseline.raw ?? baseline.y];
  const same = xs.indexOf(x[index]);
  if (same >= 0) return formatDifference(raw[index] - values[same]);
  const after = xs.findIndex((end, at) => xs[at - 1] < x[index] && x[index] < end);
  if (after < 0) return "";
  const share = (x[index] - xs[after - 1]) / (xs[after] - xs[after - 1]);
  return `≈ ${formatDifference(raw[index] - values[after - 1] - share * (values[after] - values[after - 1]))}`;
}

function detailsOf(curve: Curve, baseline: Curve | undefined, look: Look): Trace["details"] {
  const { x, points, spread } = curve;
  const stepwise = look.axis === "step" && !look.xTag;
  return (index) => {
    const cells: Record<string, string> = {};
    if (baseline) cells["Δ baseline"] = baseline === curve ? "baseline" : difference(curve, index, baseline);
    if (spread) {
      const ends = [spread.logged.min[index], spread.logged.max[index]];
      cells.Deviation = spread.count[index] > 1 ? formatNumber(spread.logged.std[index], 3) : "";
      cells.Range =
        spread.count[index] > 1 ? ends.map((end) => formatNumber(end, digitsFor(ends))).join(" to ") : "";
      cells.Runs = formatCount(spread.count[index]);
    }
    if (look.axis === "write") cells.Write = formatCount(x[index]);
    if (look.xTag) cells[`x: ${look.xTag}`] = formatNumber(x[index]);
    if (points || stepwise) cells.Step = formatCount((points?.steps ?? x)[index]);
    const time = points ? points.wallTimes[index] : x[index];
    if (points && !time) return cells;
    if (look.axis === "wall_time") cells.Time = formatTime(time);
    else if (points || look.axis === "relative") cells.Elapsed = formatDuration(time - (points?.began ?? 0));
    return cells;
  };
}

const hasOneOwner = (lines: readonly { owner: string }[]) =>
  lines.every(({ owner }) => owner === lines[0].owner);
/** Only the first is solid. */
const dashAt = (position: number) => (position ? DASHES[(position - 1) % DASHES.length] : undefined);
const drawnOf = (chart: ChartSpec, curves: readonly Curve[]) =>
  curves.filter(({ tag, x }) => x.some(Number.isFinite) && chart.tags.includes(tag));

/** Each curve's place among the lines of its run and tag, from the latest job's first rank on. That one is drawn solid. */
function linePlaces(curves: readonly Curve[]): Map<Curve, number> {
  const counts = new Map<string, number>();
  const lines = curves.flatMap((curve) => (curve.line ? { curve, ...curve.line } : []));
  return new Map(
    lines
      .sort((a, b) => b.job - a.job || a.rank - b.rank)
      .map(({ curve }) => {
        const key = `${curve.owner}\0${curve.tag}`;
        const place = counts.get(key) ?? 0;
        counts.set(key, place + 1);
        return [curve, place];
      }),
  );
}

/** What each dash stands for: a line's own name where all runs agree on it. */
function lineNames(curves: readonly Curve[]): string[] {
  const names: string[] = [];
  for (const [{ line }, place] of linePlaces(curves)) {
    names[place] ??= line?.line ?? "";
    if (names[place] !== line?.line) return ["latest job, first rank", "other jobs and ranks"];
  }
  return names;
}

/**
 * Colour tells runs apart, and dashes tell tags apart or, for one tag, its jobs and ranks.
 * With several tags of one run, colour tells the tags.
 */
export function toTraces(chart: ChartSpec, curves: readonly Curve[], look: Look): Trace[] {
  const lines = drawnOf(chart, curves);
  const manyTags = chart.tags.length > 1;
  const byTag = manyTags && hasOneOwner(lines);
  const places = linePlaces(lines);
  const rankOf = (curve: Curve) => places.get(curve) ?? 0;
  const baselines = lines
    .filter(({ owner }) => owner === look.baseline)
    .sort((a, b) => rankOf(a) - rankOf(b));
  const bounds = new Map(
    chart.bands?.length ? curves.map((curve) => [`${curve.owner}\0${curve.tag}`, curve]) : [],
  );
  return lines.map((curve) => {
    const { owner, tag, x, y, raw } = curve;
    const { label = owner, color = "" } = look.owners.get(owner) ?? {};
    const position = chart.tags.indexOf(tag);
    const margin = chart.bands?.find(({ value }) => value === tag);
    const [lower, upper] = [margin?.lower, margin?.upper].map(
      (bound) => margin && bounds.get(`${owner}\0${bound}`),
    );
    return {
      owner,
      x,
      y,
      raw,
      label: [!byTag && label, manyTags && titleOf(tag), curve.line?.line].filter(Boolean).join(" · "),
      color: byTag ? nthColor(position) : color,
      dash: dashAt(manyTags && !byTag ? position : rankOf(curve)),
      valueTitle: curve.spread && "Mean",
      band:
        lower && upper
          ? [
              { x: lower.x, y: lower.y },
              { x: upper.x, y: upper.y },
            ]
          : spreadBand(curve, look.band),
      details: detailsOf(
        curve,
        baselines.find((other) => other.tag === tag),
        look,
      ),
    };
  });
}

/** What the dashes mean and, with `labelOf`, what the colours do. In the grid, the run list tells those. */
export function legendOf(
  chart: ChartSpec,
  curves: readonly Curve[],
  traces: readonly Trace[],
  labelOf?: (owner: string) => string,
): LegendEntry[] {
  const manyTags = chart.tags.length > 1;
  if (manyTags && hasOneOwner(traces))
    return traces.map(({ label, color, dash }) => ({ label, color, dash }));
  const dashed = manyTags ? chart.tags.map(titleOf) : lineNames(drawnOf(chart, curves));
  const colors = new Map(traces.map(({ owner, color }) => [owner, color]));
  return [
    ...dashed.map((label, position) => ({ label, color: "currentColor", dash: dashAt(position) })),
    ...(labelOf ? Array.from(colors, ([owner, color]) => ({ label: labelOf(owner), owner, color })) : []),
  ];
}
