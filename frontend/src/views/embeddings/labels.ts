/** Colour and search an embedding's points by their labels. */
import { interpolateViridis } from "d3-scale-chromatic";
import type { Answer } from "@/api/client";
import { compareNames, matcher } from "@/lib/names";
import { rangeOf } from "@/lib/numbers";
import { nthColor } from "@/runs/colors";

export type Embedding = Answer<"/embeddings/projection">;
export type Column = Embedding["columns"][number];

export interface Coloring {
  palette: string[];
  /** Each point's place in the palette. */
  indices: Uint8Array;
  classes?: { label: string; color: string; count: number }[];
  range?: [min: number, max: number];
}

const MAX_CLASSES = 50;
const MAX_FRACTIONAL_CLASSES = 20;
const RAMP_STEPS = 32;
const GREY = "#9aa0ac";

export const ramp = () =>
  Array.from({ length: RAMP_STEPS }, (_, step) => interpolateViridis(0.05 + (0.9 * step) / (RAMP_STEPS - 1)));

/** The first column that sorts the points into a few classes. */
export function classColumn(columns: readonly Column[]): Column | undefined {
  return columns.find(({ values }) => new Set(values).size <= Math.min(MAX_CLASSES, values.length - 1));
}

/** Many different numbers get a ramp. Otherwise the commonest labels get a colour each, and the rest grey. */
export function coloringOf(column: Column | undefined, count: number): Coloring {
  if (!column) return { palette: [nthColor(0)], indices: new Uint8Array(count) };
  const counts = new Map<string, number>();
  for (const value of column.values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const isMissing = (value: string) => /^\s*(nan|[+-]?inf|none|null)?\s*$/i.test(value);
  const numbers = [...counts.keys()].filter((value) => !isMissing(value)).map(Number);
  const most = numbers.every(Number.isInteger) ? MAX_CLASSES : MAX_FRACTIONAL_CLASSES;
  if (numbers.length > most && numbers.every(Number.isFinite)) {
    const [min, max] = rangeOf(numbers);
    const step = (value: string) =>
      isMissing(value) ? RAMP_STEPS : Math.round(((RAMP_STEPS - 1) * (Number(value) - min)) / (max - min));
    return { palette: [...ramp(), GREY], indices: Uint8Array.from(column.values, step), range: [min, max] };
  }
  const classes = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_CLASSES)
    .sort((a, b) => compareNames(a[0], b[0]))
    .map(([label, count], index) => ({ label, count, color: nthColor(index) }));
  const places = new Map(classes.map(({ label }, index) => [label, index]));
  return {
    palette: [...classes.map(({ color }) => color), GREY],
    indices: Uint8Array.from(column.values, (value) => places.get(value) ?? classes.length),
    classes,
  };
}

/** The points whose label matches, those that match exactly first. */
export function search(labels: readonly string[], pattern: string): number[] {
  const matches = matcher(pattern);
  const [exact, others]: number[][] = [[], []];
  labels.forEach((label, index) => {
    if (label === pattern) exact.push(index);
    else if (matches(label)) others.push(index);
  });
  return exact.concat(others);
}
