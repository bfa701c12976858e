/** Choose an axis's ticks, and label them with as many digits as tell them apart. */
import { clamp, type Range } from "@/lib/numbers";

/** Steps are whole numbers; durations and times are in seconds. */
export type AxisKind = "number" | "step" | "duration" | "time";

export interface Tick {
  value: number;
  label: string;
}

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
const CLOCK_STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
].sort((a, b) => a - b);
/** The ticks within a decade, finest first. */
const LOG_LEADS = [
  [1, 2, 3, 5, 7],
  [1, 2, 5],
  [1, 3],
];
/** A log scale whose ends differ by a smaller factor is nearly linear, and has too few of those. */
const MIN_LOG_RATIO = 4;
const SUFFIXES = ["", "k", "M", "B", "T"];
/** JavaScript's dates end here. */
const LAST_SECOND = 8e12;

const magnitude = (value: number) => Math.floor(Math.log10(Math.abs(value)) + 1e-13);
const decimalsOf = (step: number) => Math.max(0, -magnitude(step));

/** The round step, 1, 2 or 5 times a power of ten, that is nearest to a rough one. */
function roundStep(rough: number): number {
  const exponent = magnitude(rough);
  const lead = rough / 10 ** exponent;
  return Number(`${lead > 7.1 ? 10 : lead > 3.2 ? 5 : lead > 1.42 ? 2 : 1}e${exponent}`);
}

function multiples([low, high]: Range, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step + 0);
}

function exponential(value: number, step: number): string {
  if (value === 0 || value === 1) return String(value);
  const decimals = clamp(magnitude(value) - magnitude(step), 0, 16);
  return value.toExponential(decimals).replace(/\.0+e/, "e").replace("e+", "e");
}

function grouped(value: number, decimals: number): string {
  const [whole, fraction] = value.toFixed(decimals).split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
}

/** One notation for the whole axis, chosen by its largest value. */
function numberLabel(value: number, step: number, largest: number): string {
  if (!value) return "0";
  if (largest < 1e-3 || largest >= 1e15) return exponential(value, step);
  const thousands = largest < 1e4 ? 0 : Math.floor(magnitude(largest) / 3);
  const decimals = decimalsOf(step / 1000 ** thousands);
  if (!thousands || decimals > 2) return grouped(value, decimalsOf(step));
  return `${Number((value / 1000 ** thousands).toFixed(decimals))}${SUFFIXES[thousands]}`;
}

function linearTicks(range: Range, count: number, smallestStep = 0): Tick[] {
  let step = roundStep((range[1] - range[0]) / count);
  if (multiples(range, step).length < 2) step = roundStep(step / 2);
  step = Math.max(smallestStep, step);
  const values = multiples(range, step);
  const largest = Math.max(...values.map(Math.abs));
  return values.map((value) => ({ value, label: numberLabel(value, step, largest) }));
}

function logTicks([low, high]: Range, count: number): Tick[] {
  const decades = Math.log10(high) - Math.log10(low);
  const leads = LOG_LEADS.find(({ length }) => length * decades <= count * 1.5) ?? [1];
  const stride = Math.max(1, Math.round(decades / count));
  return multiples([magnitude(low), magnitude(high)], stride)
    .flatMap((exponent) => leads.map((lead) => Number(`${lead}e${exponent}`)))
    .filter((value) => value >= low && value <= high)
    .map((value) => {
      const plain = low >= 1e-4 && high < 1e7;
      return {
        value,
        label: plain && value >= 1e-3 ? numberLabel(value, value, value) : exponential(value, value),
      };
    });
}

function clockStep([low, high]: Range, count: number): number {
  const rough = (high - low) / count;
  if (rough < 1) return roundStep(rough);
  return CLOCK_STEPS.find((step) => step * 1.3 >= rough) ?? DAY * Math.max(1, roundStep(rough / DAY));
}

/** Every unit that is not zero, such as "1h 30s". */
function durationLabel(seconds: number, step: number): string {
  const size = Number(Math.abs(seconds).toFixed(decimalsOf(step)));
  const parts = [
    [Math.floor(size / DAY), "d"],
    [Math.floor((size % DAY) / HOUR), "h"],
    [Math.floor((size % HOUR) / MINUTE), "m"],
    [Number((size % MINUTE).toFixed(decimalsOf(step))), "s"],
  ];
  const text = parts.flatMap(([amount, unit]) => (amount ? `${amount}${unit}` : [])).join(" ");
  return text ? `${seconds < 0 ? "-" : ""}${text}` : "0";
}

const zoneOffset = (seconds: number) => -new Date(seconds * 1000).getTimezoneOffset() * MINUTE;

/** `local` counts seconds as a clock on the wall does. Midnight is labelled with its date. */
function timeLabel(local: number, step: number): string {
  const date = new Date(local * 1000);
  if (local % DAY === 0) {
    const year = step >= 50 * DAY ? "numeric" : undefined;
    return date.toLocaleDateString("en-US", { year, month: "short", day: "numeric", timeZone: "UTC" });
  }
  if (step >= 1) return date.toISOString().slice(-13, step < MINUTE ? -5 : -8);
  const [whole, fraction] = local.toFixed(decimalsOf(step)).split(".");
  return `${new Date(Number(whole) * 1000).toISOString().slice(-13, -5)}.${fraction}`;
}

function timeTicks([low, high]: Range, count: number): Tick[] {
  const step = clockStep([low, high], count);
  const offset = zoneOffset(low);
  return multiples([low + offset, high + offset], step)
    .map((local) => ({ value: local - zoneOffset(local - offset), label: timeLabel(local, step) }))
    .filter(({ value }, index, all) => value <= high && value !== all[index + 1]?.value);
}

/** About `count` ticks within the range. */
export function ticks(range: Range, count: number, kind: AxisKind = "number", log = false): Tick[] {
  const [low, high] = range;
  if (log && high / low >= MIN_LOG_RATIO) return logTicks(range, count);
  const datable = Math.max(-low, high) < LAST_SECOND;
  if (kind === "time" && datable) return timeTicks(range, count);
  if (kind === "duration" && datable) {
    const step = clockStep(range, count);
    return multiples(range, step).map((value) => ({ value, label: durationLabel(value, step) }));
  }
  return linearTicks(range, count, kind === "step" ? 1 : 0);
}
