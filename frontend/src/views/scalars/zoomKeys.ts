/** Write zooms in the URL: "X:X" for all charts, and "X:X/CHART" or "X:X,Y:Y/CHART" for one. */

import type { Zoom } from "@/charts/line/model";
import type { Range } from "@/lib/numbers";

export function parseRange(source = ""): Range | undefined {
  const ends = source.split(":").map((end) => (end.trim() ? Number(end) : Number.NaN));
  const valid = ends.length === 2 && ends.every(Number.isFinite) && ends[0] < ends[1];
  return valid ? [ends[0], ends[1]] : undefined;
}

export const formatRange = (range: Range) => range.join(":").replaceAll("+", "");

const chartOf = (entry: string) => entry.slice(entry.indexOf("/") + 1);

export function readZoom(entries: readonly string[], chart: string): Zoom | undefined {
  const own = entries.find((entry) => chartOf(entry) === chart) ?? "";
  const [x, y] = own.split("/")[0].split(",").map(parseRange);
  return x && { x, y };
}

export function withZoom(entries: readonly string[], chart: string, zoom: Zoom | undefined): string[] {
  const others = entries.filter((entry) => chartOf(entry) !== chart);
  if (!zoom) return others;
  return [...others, `${(zoom.y ? [zoom.x, zoom.y] : [zoom.x]).map(formatRange).join(",")}/${chart}`];
}
