/** Write and colour weights, their bytes, and FLOPs. */
import { formatCount } from "@/lib/format";
import type { Cost, Measure } from "./types";

export const MEASURE_TITLES: Record<Measure, string> = {
  flops: "FLOPs",
  weight_bytes: "Size",
  weights: "Weights",
};

/** From the cheapest to the dearest. White text is legible on each. */
export const HEAT = ["#96781a", "#b4650f", "#c4501b", "#d02f35", "#cf1470"];

/** By the share of the dearest thing in sight. */
export const heatOf = (value: number, most: number) =>
  HEAT[Math.min(Math.floor((value / most) * HEAT.length), HEAT.length - 1)];

/** Such as `22.6M`, `90.3 MB` or `≥ 2.87G`. Nothing for none, or for what is not known at all. */
export function shortCost(cost: Cost, measure: Measure): string {
  const value = cost[measure];
  if (!value) return "";
  const power = [4, 3, 2, 1].find((power) => value >= 1000 ** power * 0.9995) ?? 0;
  const digits = Number((value / 1000 ** power).toPrecision(3));
  const prefix = ["", "k", "M", measure === "weights" ? "B" : "G", "T"][power];
  const text = measure === "weight_bytes" ? `${digits} ${prefix}B` : `${digits}${prefix}`;
  return cost.at_least.includes(measure) ? `≥ ${text}` : text;
}

export function fullCost(cost: Cost, measure: Measure): string | null {
  if (!cost[measure]) return null;
  const text = formatCount(cost[measure]) + (measure === "weight_bytes" ? " bytes" : "");
  return cost.at_least.includes(measure) ? `at least ${text}` : text;
}

export const costFacts = (cost: Cost): [string, string | null][] => [
  ["Parameters", fullCost(cost, "weights")],
  ["Size", shortCost(cost, "weight_bytes").replace("≥", "at least") || null],
  ["FLOPs", fullCost(cost, "flops")],
];
