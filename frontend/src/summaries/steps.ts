/** The step that all cards of a view show, and what each run has for it. */
import { rangeOf } from "@/lib/numbers";
import { flag, optionalNumber, useUrlState } from "@/state/url";

/** Null follows the newest step. */
export const useStep = () => useUrlState("step", optionalNumber());

export const useAllWrites = () => useUrlState("all_writes", flag());

/** The last position of the highest step up to `wanted`, or of the lowest. Steps may come in any order. */
export function positionAt(steps: readonly number[], wanted: number | null): number {
  const reached = steps.filter((step) => wanted === null || step <= wanted);
  return Math.max(0, steps.lastIndexOf(reached.length ? rangeOf(reached)[1] : rangeOf(steps)[0]));
}

export const stepAt = (steps: readonly number[], wanted: number | null) => steps[positionAt(steps, wanted)];

export function unionOf(lists: readonly (readonly number[])[]): number[] {
  return [...new Set(lists.flat())].sort((a, b) => a - b);
}
