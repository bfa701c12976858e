/** Give curves their names, colours, bands and tooltip cells. */
import type { LegendEntry, Trace } from "@/charts/line/model";
import { formatCount, formatDuration, formatNumber, formatTime } from "@/lib/format";
import { nthColor } from "@/runs/colors";
import type { ChartSpec } from "./charts";
import type { Curve } from "./curves";
import type { Axis } from "./settings";

const DASHES = [undefined, [6, 3], [1.5, 2.5], [8, 3, 1.5, 3], [12, 4], [3, 5]];

export interface Look {
  colorOf(owner: string): string;
  band: "deviation" | "range";
  /** Set when the x axis is another scalar. */
  xTag?: string;
  axis: Axis;
}

function spreadBand({ x, y, spread }: Curve, kind: Look["band"]): Trace["band"] {
  if (!spread) return undefined;
  // One run alone has no deviation.
  const edge = (side: number) => y.map((mean, index) => mean + side * (spread.std[index] || 0));
  const [lower, upper] = kind === "range" ? [spread.min, spread.max] : [edge(-1), edge(1)];
  return [
    { x, y: lower },
    { x, y: upper },
  ];
}

function detailsOf({ x, points, spread }: Curve, look: Look): Trace["details"] {
  const stepwise = look.axis === "step" && !look.xTag;
  return (index) => {
    const cells: Record<string, string> = {};
    if (spread) {
      cells.Deviation = spread.count[index] > 1 ? formatNumber(spread.std[index], 3) : "";
      cells.Range = `${formatNumber(spread.min[index], 4)} to ${formatNumber(spread.max[index], 4)}`;
      cells.Runs = formatCount(spread.count[index]);
    }
    if (look.xTag) cells[`x: ${look.xTag}`] = formatNumber(x[index]);
    if (points || stepwise) cells.Step = formatCount((points?.steps ?? x)[index]);
    const time = points ? points.wallTimes[index] : x[index];
    if (look.axis === "wall_time") cells.Time = formatTime(time);
    else if (points || !(stepwise || look.xTag)) cells.Elapsed = formatDuration(time - (points?.began ?? 0));
    return cells;
  };
}

const hasOneOwner = (lines: readonly { owner: string }[]) =>
  lines.every(({ owner }) => owner === lines[0].owner);

/** Colour tells runs apart and dashes tell tags apart, unless there is one run: then colour tells the tags. */
export function toTraces(chart: ChartSpec, curves: readonly Curve[], look: Look): Trace[] {
  const lines = curves.filter(({ tag, x }) => x.length && chart.tags.includes(tag));
  const manyTags = chart.tags.length > 1;
  const byTag = manyTags && hasOneOwner(lines);
  const bounds = new Map(
    chart.bands?.length ? curves.map((curve) => [`${curve.owner}\0${curve.tag}`, curve]) : [],
  );
  return lines.map((curve) => {
    const { owner, tag, x, y, raw } = curve;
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
      label: byTag ? tag : manyTags ? `${owner} · ${tag}` : owner,
      color: byTag ? nthColor(position) : look.colorOf(owner),
      dash: byTag ? undefined : DASHES[position % DASHES.length],
      band:
        lower && upper
          ? [
              { x: lower.x, y: lower.y },
              { x: upper.x, y: upper.y },
            ]
          : spreadBand(curve, look.band),
      details: detailsOf(curve, look),
    };
  });
}

/** What the dashes mean and, with `owners`, what the colours do. In the grid, the run list tells those. */
export function legendOf(chart: ChartSpec, traces: readonly Trace[], owners: boolean): LegendEntry[] {
  const manyTags = chart.tags.length > 1;
  if (manyTags && hasOneOwner(traces)) return traces.map(({ label, color }) => ({ label, color }));
  const tags = chart.tags.map((label, position) => ({
    label,
    color: "currentColor",
    dash: DASHES[position % DASHES.length],
  }));
  const colors = new Map(owners ? traces.map(({ owner, color }) => [owner, color]) : []);
  return [
    ...(manyTags ? tags : []),
    ...Array.from(colors, ([owner, color]) => ({ label: owner, owner, color })),
  ];
}
