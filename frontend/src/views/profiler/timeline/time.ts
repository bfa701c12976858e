/** The window on the time axis: moving it, asking for it, and labelling it. */
import { ticks } from "@/charts";
import { clamp, type Range } from "@/lib/numbers";
import { formatUs, toNanosecond } from "../profile";

const MIN_US = 1;
const MARGIN = 0.01;

export const wholeTrace = (us: number): Range => [-MARGIN * us, Math.max(MIN_US, (1 + MARGIN) * us)];

/** The nearest window that is neither too short nor outside the trace. */
export function bounded([from, to]: Range, us: number): Range {
  const [first, last] = wholeTrace(us);
  const length = clamp(to - from, MIN_US, last - first);
  const start = clamp((from + to - length) / 2, first, last - length);
  return [toNanosecond(start), toNanosecond(start + length)];
}

/** `pivot`, from 0 at the left to 1 at the right, stays in its place. */
export function zoomed([from, to]: Range, factor: number, pivot = 0.5): Range {
  const length = Math.max(MIN_US, (to - from) * factor);
  const start = from + (to - from - length) * pivot;
  return [start, start + length];
}

export const panned = ([from, to]: Range, share: number): Range => [
  from + (to - from) * share,
  to + (to - from) * share,
];

/** A little more than the window, on a grid, so that a small move needs no new answer. */
export function asked([from, to]: Range, pixels: number) {
  const tile = 2 ** Math.floor(Math.log2(to - from)) / 4;
  const [first, last] = [Math.floor(from / tile) - 1, Math.ceil(to / tile) + 1];
  return {
    start_us: first * tile,
    end_us: last * tile,
    width: clamp(Math.ceil((pixels * (last - first)) / 4), 1, 8192),
  };
}

/** Far into a trace, ticks count from a round `base`, as whole times would be too long to read. */
export function timeTicks([from, to]: Range, pixels: number) {
  const unit = 10 ** Math.ceil(Math.log10(to - from));
  const base = from > 20 * (to - from) ? Math.floor(from / unit) * unit : 0;
  const marks = ticks([from - base, to - base], pixels / 110).filter(({ value }) => value >= 0);
  return {
    base,
    marks: marks.map(({ value }) => ({ value: base + value, label: (base ? "+" : "") + formatUs(value, 6) })),
  };
}
