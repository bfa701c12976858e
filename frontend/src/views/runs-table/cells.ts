/** The table's cells: what they mean as numbers, and how they are ordered and written. */
import type { Answer } from "@/api/client";
import { formatNumber } from "@/lib/format";
import { compareNames } from "@/lib/names";

export type Cell = Answer<"/table">["columns"][number]["cells"][number];

/** A row is an index into `runs` and into every column. */
export interface Table {
  runs: readonly string[];
  columns: ReadonlyMap<string, readonly Cell[]>;
  /** The baseline's cell in each column, even where a filter leaves its row out. */
  baseline?: ReadonlyMap<string, Cell>;
}

export function toTable({ runs, columns }: Answer<"/table">): Table {
  return {
    runs,
    columns: new Map(columns.map(({ column, cells }) => [column, cells])),
    baseline: new Map(columns.map(({ column, baseline }) => [column, baseline ?? null])),
  };
}

const NUMERIC = /^(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|-?Infinity|NaN)$/;

/** Writers often turn hyperparameters into text, and the API spells out non-finite numbers. */
export function numberOf(cell: Cell): number | undefined {
  if (typeof cell === "number") return cell;
  return typeof cell === "string" && NUMERIC.test(cell) ? Number(cell) : undefined;
}

export const isBlank = (cell: Cell) => cell === null || cell === "NaN";

/** An axis has no place for a non-finite number, so it stands with the missing ones. */
export const plotted = (cell: Cell) => (Number.isFinite(numberOf(cell) ?? 0) ? cell : null);

/** Blanks, then numbers, then text. */
export function compareCells(left: Cell, right: Cell): number {
  if (isBlank(left) || isBlank(right)) return Number(isBlank(right)) - Number(isBlank(left));
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) return Number(a > b) - Number(a < b);
  return a !== undefined ? -1 : b !== undefined ? 1 : compareNames(String(left), String(right));
}

/** Six digits tell 0.99999 from 1, and hide the noise of a 32-bit float. */
export function formatCell(cell: Cell, digits = 6): string {
  if (cell === null) return "";
  // A seed or a count is not a measurement: it keeps every digit.
  if (Number.isSafeInteger(cell)) return String(cell);
  if (typeof cell === "number" || cell === "Infinity" || cell === "-Infinity")
    return formatNumber(cell, digits);
  return String(cell);
}
