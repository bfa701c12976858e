import { expect, test } from "vitest";
import { assignColors, nthColor } from "./colors";

test("no two of 5,000 runs share a colour", () => {
  const colors = Array.from({ length: 5000 }, (_, index) => nthColor(index));
  expect(new Set(colors).size).toBe(5000);
  expect(colors.every((color) => /^#[0-9a-f]{6}$/.test(color))).toBe(true);
});

const names = Array.from({ length: 40 }, (_, index) => `run_${index}`);

test("a few runs get the palette's first colours, one each", () => {
  expect([...assignColors(names.slice(0, 6), new Map()).values()].sort()).toEqual([0, 1, 2, 3, 4, 5]);
});

test("no run changes colour when others come or go", () => {
  const before = assignColors(names, new Map());
  const after = assignColors(["older", ...names.slice(1), "newer"], before);
  expect(names.slice(1).filter((name) => after.get(name) !== before.get(name))).toEqual([]);
  expect(new Set(after.values()).size).toBe(after.size);
});
