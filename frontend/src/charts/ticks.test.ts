import { expect, test } from "vitest";
import type { Range } from "@/lib/numbers";
import type { AxisKind } from "./ticks";
import { ticks } from "./ticks";

const labels = (range: Range, kind?: AxisKind, log = false) =>
  ticks(range, 5, kind, log).map(({ label }) => label);

test.each<[Range, string[]]>([
  [
    [0, 1],
    ["0", "0.2", "0.4", "0.6", "0.8", "1.0"],
  ],
  [
    [5.55001, 5.55005],
    ["5.55001", "5.55002", "5.55003", "5.55004", "5.55005"],
  ],
  [
    [-20, 20],
    ["-20", "-10", "0", "10", "20"],
  ],
  [
    [0, 2e6],
    ["0", "0.5M", "1M", "1.5M", "2M"],
  ],
  [
    [1_000_001, 1_000_005],
    ["1,000,001", "1,000,002", "1,000,003", "1,000,004", "1,000,005"],
  ],
  [
    [0, 2e-7],
    ["0", "5e-8", "1e-7", "1.5e-7", "2e-7"],
  ],
])("numbers from %j", (range, expected) => {
  expect(labels(range)).toEqual(expected);
});

test("labels differ, and tell their values, at every size and zoom", () => {
  for (const log of [false, true]) {
    for (let exponent = -280; exponent <= 300; exponent += exponent > -20 && exponent < 20 ? 1 : 20) {
      for (const share of [1e-12, 3e-9, 1e-6, 7e-4, 0.02, 1, 8, 30, 1e5]) {
        const low = 5.55 * 10 ** exponent;
        const width = low * share;
        const found = ticks([low, low + width], 5, "number", log);
        expect(found.length).toBeGreaterThan(1);
        expect(new Set(found.map(({ label }) => label)).size).toBe(found.length);
        for (const { value, label } of found) {
          const told = label
            .replaceAll(",", "")
            .replace(/[kMBT]/, (unit) => `e${3 + 3 * "kMBT".indexOf(unit)}`);
          expect(Math.abs(Number(told) - value) / width).toBeLessThan(0.01);
        }
      }
    }
  }
});

test("steps are whole", () => {
  expect(labels([6.8, 8.1], "step")).toEqual(["7", "8"]);
});

test("a log scale has round values in each decade, or every few decades", () => {
  expect(labels([0.09, 6], "number", true)).toEqual(["0.1", "0.2", "0.5", "1", "2", "5"]);
  expect(labels([1e-20, 1], "number", true)).toEqual(["1e-20", "1e-16", "1e-12", "1e-8", "1e-4", "1"]);
});

test("durations fall on round units", () => {
  expect(labels([0, 7200], "duration")).toEqual(["0", "30m", "1h", "1h 30m", "2h"]);
  expect(labels([3600, 3601], "duration").slice(0, 2)).toEqual(["1h", "1h 0.2s"]);
});

test("times are local, with the date at midnight", () => {
  const at = (day: number, hour: number) => new Date(2025, 0, day, hour).getTime() / 1000;
  expect(labels([at(9, 22), at(10, 2)], "time")).toEqual(["22:00", "23:00", "Jan 10", "01:00", "02:00"]);
  expect(labels([at(9, 22), at(9, 22) + 1], "time")[1]).toBe("22:00:00.2");
  expect(labels([1e18, 2e18], "time")[0]).toBe("1e18");
});
