/** Choose the range of each axis. */

import { clamp, type Range } from "@/lib/numbers";
import type { Axis } from "../frame";
import { makeScale } from "../scale";
import { type Figure, focusedTraces, type Line, linesOf, type Trace } from "./model";

const Y_PADDING = 0.04;
/** Beyond this, the width of a range would overflow. */
const LARGEST = 1e307;
/** Below this share of their size, the ends of a range are the same number but for rounding. */
const NARROWEST = 1e-13;
/** Smoothing and averaging leave larger errors, which must not make a constant look noisy. */
const NARROWEST_Y = 1e-11;
/** An outlier lies further from the middle 80% of the values than that middle is wide. */
const TAIL = 0.1;
const QUANTILE_SAMPLES = 20_000;

const drawable = (value: number, log: boolean) => Number.isFinite(value) && (!log || value > 0);

export function hasWidth([low, high]: Range, narrowest = NARROWEST): boolean {
  return high - low > Math.max(1e-300, narrowest * Math.max(Math.abs(low), Math.abs(high)));
}

/** A range with some width, whatever the values were: none, one, or the largest there are. */
function usable(extent: Range, log: boolean, narrowest: number, spare: (value: number) => number): Range {
  if (extent[0] > extent[1]) return log ? [1, 10] : [0, 1];
  const [low, high] = extent.map((end) => clamp(end, log ? 1e-300 : -LARGEST, LARGEST));
  if (hasWidth([low, high], narrowest)) return [low, high];
  return log ? [low / 2, high * 2] : [low - spare(low), high + spare(high)];
}

function xDomain(traces: readonly Trace[], log: boolean): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const { x } of traces) {
    for (const value of x) {
      if (!drawable(value, log)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return usable([low, high], log, NARROWEST, (value) => Math.max(1, Math.abs(value) * 1e-12));
}

/** The values in sight. Where a line crosses the window with no point in it, those on either side. */
function valuesIn(lines: readonly Line[], [from, to]: Range, log: boolean): number[] {
  const values: number[] = [];
  for (const { x, y } of lines) {
    const before = values.length;
    for (let index = 0; index < x.length; index++) {
      if (x[index] >= from && x[index] <= to && drawable(y[index], log)) values.push(y[index]);
    }
    if (values.length - before > 1) continue;
    for (let index = 1; index < x.length; index++) {
      if (x[index - 1] < to && x[index] > from) {
        values.push(...[y[index - 1], y[index]].filter((value) => drawable(value, log)));
      }
    }
  }
  return values;
}

function fences(values: readonly number[], log: boolean): Range {
  const stride = Math.ceil(values.length / QUANTILE_SAMPLES);
  const sorted = new Float64Array(values.filter((_, index) => index % stride === 0)).sort();
  const skipped = Math.floor(sorted.length * TAIL);
  const middle = makeScale([sorted[skipped], sorted[sorted.length - 1 - skipped]], [0, 1], log);
  return hasWidth(middle.domain) ? [middle.invert(-1), middle.invert(2)] : middle.domain;
}

function yDomain(traces: readonly Trace[], x: Range, log: boolean, ignoreOutliers: boolean): Range {
  // Smoothing spreads one spike over many points, so the raw values say what is usual.
  const logged = () => traces.map((trace) => ({ x: trace.x, y: trace.raw ?? trace.y }));
  const usual = ignoreOutliers ? valuesIn(logged(), x, log) : [];
  const [floor, ceiling] = usual.length ? fences(usual, log) : [-Infinity, Infinity];
  const rest = traces.flatMap(usual.length ? ({ band }) => band ?? [] : linesOf);
  let [low, high] = [Infinity, -Infinity];
  for (const value of usual.concat(valuesIn(rest, x, log))) {
    if (value < low && value >= floor) low = value;
    if (value > high && value <= ceiling) high = value;
  }
  const tight = usable(
    [low, high],
    log,
    NARROWEST_Y,
    (value) => Math.max(Math.abs(value) / 10, 1e-299) + (value ? 0 : 1),
  );
  const { invert } = makeScale(tight, [0, 1], log);
  return [
    Math.max(invert(-Y_PADDING), log ? 1e-320 : -Infinity),
    Math.min(invert(1 + Y_PADDING), 1.5 * LARGEST),
  ];
}

const fitting = (range: Range | undefined, log: boolean) =>
  range && hasWidth(range) && Number.isFinite(range[1] - range[0]) && (!log || range[0] > 0)
    ? range
    : undefined;

export function axesOf(figure: Figure): [x: Axis, y: Axis] {
  const { traces, zoom, xKind, logY = false, ignoreOutliers = false } = figure;
  const logX = Boolean(figure.logX) && xKind !== "time";
  const x = fitting(zoom?.x, logX) ?? xDomain(traces, logX);
  const y = fitting(zoom?.y, logY) ?? yDomain(focusedTraces(figure), x, logY, ignoreOutliers);
  return [
    { domain: x, kind: xKind, log: logX, title: figure.xTitle },
    { domain: y, log: logY },
  ];
}
