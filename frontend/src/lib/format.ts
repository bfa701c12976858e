/** Write numbers, sizes and times for people. */

/** The API spells non-finite numbers as strings. */
export type ApiNumber = number | "NaN" | "Infinity" | "-Infinity";

const counts = new Intl.NumberFormat("en-US");

export const formatCount = (count: number): string => counts.format(count);

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : many}`;
}

/** Round to significant digits, but never an integer part. Very large and small values take an exponent. */
export function formatNumber(input: ApiNumber, digits = 5): string {
  const value = Number(input);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "-∞";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e7)) {
    return value
      .toExponential(digits - 1)
      .replace(/(\.\d*?[1-9])0*e|\.0*e/, "$1e")
      .replace("e+", "e");
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${formatNumber(bytes / 1000 ** power, 3)} ${units[power]}`;
}

const TIME_UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

/** The two largest units, such as "2h 5m". */
export function formatDuration(seconds: number): string {
  if (seconds < 0) return `-${formatDuration(-seconds)}`;
  if (!(seconds >= 60 && seconds < Infinity)) return `${formatNumber(seconds, 3)}s`;
  const whole = Math.round(seconds);
  const index = TIME_UNITS.findIndex(([, size]) => whole >= size);
  const [[unit, size], [nextUnit, nextSize]] = TIME_UNITS.slice(index);
  const rest = Math.floor((whole % size) / nextSize);
  return `${Math.floor(whole / size)}${unit}${rest ? ` ${rest}${nextUnit}` : ""}`;
}

/** A wall time, in the user's time zone. */
export function formatTime(unixSeconds: number): string {
  const date = new Date(unixSeconds * 1000);
  if (Number.isNaN(date.getTime())) return formatNumber(unixSeconds);
  return date.toLocaleString("en-US", { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });
}

/** The fewest digits at which these values stay apart, and none that has a fraction looks whole. */
export function digitsFor(values: readonly number[], least = 4, most = 7): number {
  const distinct = [...new Set(values)];
  const hidesFraction = (value: number, digits: number) =>
    Math.abs(value) < 1000 &&
    Number.isInteger(Number(formatNumber(value, digits))) &&
    !Number.isInteger(value);
  for (let digits = least; digits < most; digits++) {
    const apart = new Set(distinct.map((value) => formatNumber(value, digits))).size === distinct.length;
    if (apart && !distinct.some((value) => hidesFraction(value, digits))) return digits;
  }
  return most;
}

export const formatDifference = (difference: number) =>
  `${difference > 0 ? "+" : ""}${formatNumber(difference, 3)}`;

/** In its largest unit, such as "3h ago". */
export function formatAge(unixSeconds: number, now = Date.now() / 1000): string {
  const age = now - unixSeconds;
  if (age >= 365 * 86400) return `${Math.floor(age / (365 * 86400))}y ago`;
  return age >= 60 ? `${formatDuration(age).split(" ")[0]} ago` : "just now";
}
