import { expect, test } from "vitest";
import { type ApiNumber, digitsFor, formatAge, formatDuration, formatNumber } from "./format";

test("numbers keep their significant digits", () => {
  const values: ApiNumber[] = [0, 0.1 + 0.2, 1234567, 1.5e-7, 1e10, "NaN", "-Infinity"];
  expect(values.map((value) => formatNumber(value))).toEqual([
    "0",
    "0.3",
    "1234567",
    "1.5e-7",
    "1e10",
    "NaN",
    "-∞",
  ]);
});

test("durations have their two largest units", () => {
  expect([1.234, 60, 7530, -90000].map(formatDuration)).toEqual(["1.23s", "1m", "2h 5m", "-1d 1h"]);
});

test("values get the digits that tell them apart, and from a whole number", () => {
  expect(
    [[0.5123, 0.7], [0.999957], [0.512341, 0.512342], [1, 2]].map((values) => digitsFor(values)),
  ).toEqual([4, 5, 6, 4]);
});

test("an age has its largest unit", () => {
  expect([-5, 59, 7530, 4e7].map((age) => formatAge(0, age))).toEqual([
    "just now",
    "just now",
    "2h ago",
    "1y ago",
  ]);
});
