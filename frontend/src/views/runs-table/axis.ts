/** Place a column's cells along an axis that runs from 0 to 1. */
import { type Tick, ticks } from "@/charts/ticks";
import { clamp, type Range } from "@/lib/numbers";
import { type Cell, compareCells, formatCell, numberOf, plotted } from "./cells";

export interface Axis {
  kind: "linear" | "log" | "steps";
  /** The distance between neighbouring steps, or a small move along numbers. */
  stride: number;
  /** Where its values begin. Below that is the place of runs without one. */
  start: number;
  place(cell: Cell): number;
  ticks(count: number): Tick[];
  /** The first and last value in a span, if it holds any. */
  between(span: Range): readonly [Cell, Cell] | undefined;
}

/** A hyperparameter with this few values is a grid, and reads best evenly spaced. */
const MAX_GRID_VALUES = 8;
const BLANK_ROOM = 0.12;
const NUMBER_STRIDE = 0.05;
/** A brush's ends are rounded to about this share of the axis. */
const RESOLUTION = 1 / 300;

export const onAxis = (at: number) => clamp(at, 0, 1);

export function makeAxis(cells: readonly Cell[], isSetting: boolean): Axis {
  const distinct = new Set(cells.map(plotted));
  const blanks = distinct.delete(null);
  const values = [...distinct]
    .sort(compareCells)
    .filter((value, index, all) => !index || compareCells(all[index - 1], value));
  const numbers = values.flatMap((value) => numberOf(value) ?? []);
  const continuous = numbers.length === values.length && values.length > (isSetting ? MAX_GRID_VALUES : 1);
  const axis = continuous ? numberAxis(numbers) : stepAxis(values);
  if (!blanks) return axis;
  const names = new Set(cells.flatMap((cell) => (plotted(cell) === null ? formatCell(cell) || "none" : [])));
  return withBlanks(axis, [...names].join(", "));
}

function stepAxis(values: readonly Cell[]): Axis {
  const stride = 1 / Math.max(1, values.length);
  const at = (index: number) => (index + 0.5) * stride;
  const indices = new Map(values.map((value, index) => [value, index]));
  return {
    kind: "steps",
    stride,
    start: 0,
    place: (cell) =>
      at(
        indices.get(cell) ??
          Math.max(
            0,
            values.findLastIndex((value) => compareCells(value, cell) <= 0),
          ),
      ),
    ticks(count) {
      const every = Math.ceil(values.length / Math.max(2, 2 * count));
      return values.flatMap((value, index) =>
        index % every ? [] : { value: at(index), label: formatCell(value) },
      );
    },
    between([from, to]) {
      const inside = values.filter((_, index) => at(index) >= from && at(index) <= to);
      return inside.length ? [inside[0], inside[inside.length - 1]] : undefined;
    },
  };
}

/** Logarithmic when the values span a decade and their middle one is nearer the middle that way. */
function isLogarithmic(sorted: readonly number[]): boolean {
  const [low, middle, high] = [sorted[0], sorted[(sorted.length - 1) >> 1], sorted[sorted.length - 1]];
  if (low <= 0 || high < 10 * low) return false;
  const offCentre = (f: (value: number) => number) =>
    Math.abs((f(middle) - f(low)) / (f(high) - f(low)) - 0.5);
  return offCentre(Math.log) < offCentre(Number);
}

function numberAxis(sorted: readonly number[]): Axis {
  const log = isLogarithmic(sorted);
  // Halved, so that the width of the widest range is finite.
  const warp = log ? (value: number) => Math.log10(Math.max(value, 0)) : (value: number) => value / 2;
  const [first, last] = [sorted[0], sorted[sorted.length - 1]];
  const [low, high] = [warp(first), warp(last)];
  const place = (cell: Cell) => onAxis((warp(numberOf(cell) ?? last) - low) / (high - low));
  const valueAt = (at: number) => {
    const warped = low + at * (high - low);
    if (log) return Number((10 ** warped).toPrecision(3));
    const unit = 10 ** Math.floor(Math.log10((high - low) * RESOLUTION * 2));
    return Number((Math.round((2 * warped) / unit) * unit).toPrecision(15));
  };
  const whole = sorted.every(Number.isInteger);
  return {
    kind: log ? "log" : "linear",
    stride: NUMBER_STRIDE,
    start: 0,
    place,
    ticks: (count) =>
      ticks([first, last], Math.max(2, count), whole ? "step" : "number", log).map(({ value, label }) => ({
        value: place(value),
        label,
      })),
    // A brush that reaches an end stays open there, for the values still to come.
    between: ([from, to]) => [from <= 0 ? "-Infinity" : valueAt(from), to >= 1 ? "Infinity" : valueAt(to)],
  };
}

function withBlanks(inner: Axis, label: string): Axis {
  const outward = (at: number) => BLANK_ROOM + at * (1 - BLANK_ROOM);
  const inward = (at: number) => (at - BLANK_ROOM) / (1 - BLANK_ROOM);
  return {
    kind: inner.kind,
    stride: inner.stride * (1 - BLANK_ROOM),
    start: BLANK_ROOM,
    place: (cell) => (cell === null ? 0 : outward(inner.place(cell))),
    ticks: (count) => [
      { value: 0, label },
      ...inner.ticks(count).map((tick) => ({ ...tick, value: outward(tick.value) })),
    ],
    between([from, to]) {
      const ends = to < BLANK_ROOM ? undefined : inner.between([inward(from), inward(to)]);
      return from < BLANK_ROOM / 4 ? [null, ends?.[1] ?? null] : ends;
    },
  };
}
