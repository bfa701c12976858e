import { expect, test } from "vitest";
import { fullCost, HEAT, heatOf, shortCost } from "./costs";
import type { Cost } from "./types";

const cost: Cost = { weights: 1_999_999_999, weight_bytes: 0, flops: 999_600, at_least: ["flops"] };

test("a lower bound says so, and an unknown count says nothing", () => {
  expect([shortCost(cost, "weights"), shortCost(cost, "flops")]).toEqual(["2B", "≥ 1M"]);
  expect([shortCost(cost, "weight_bytes"), fullCost(cost, "weight_bytes")]).toEqual(["", null]);
  expect(fullCost(cost, "flops")).toBe("at least 999,600");
});

test("the dearest box gets the last colour", () => {
  expect([heatOf(1, 100), heatOf(100, 100)]).toEqual([HEAT[0], HEAT.at(-1)]);
});
