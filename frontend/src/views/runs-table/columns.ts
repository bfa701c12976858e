/** Columns, spelled as the API does: `hparam:lr`, `last:loss`, `min:loss`, `max:loss`. */
import type { Answer } from "@/api/client";
import { clamp } from "@/lib/numbers";
import type { Table } from "./cells";

export type Available = Answer<"/table/columns">;

export const STATISTICS = ["last", "min", "max"] as const;
/** The API gives 100 at once, and sorting, brushes and plots may need some that are not shown. */
export const MAX_SHOWN_COLUMNS = 80;
export const MAX_FETCHED_COLUMNS = 100;
const DEFAULT_METRICS = 6;
const DEFAULT_HPARAMS = { fewest: 8, most: 30 };

export const isColumn = (text: unknown): text is string =>
  typeof text === "string" && /^(hparam|last|min|max):/.test(text);
export const sourceOf = (column: string) => column.slice(0, column.indexOf(":"));
export const nameOf = (column: string) => column.slice(column.indexOf(":") + 1);
export const isHparam = (column: string) => sourceOf(column) === "hparam";
export const hparamColumn = (name: string) => `hparam:${name}`;
export const metricColumns = (name: string) => STATISTICS.map((statistic) => `${statistic}:${name}`);

export function titleOf(column: string): string {
  return isHparam(column) || sourceOf(column) === "last"
    ? nameOf(column)
    : `${sourceOf(column)}(${nameOf(column)})`;
}

/** Results before diagnostics, and validation before training. */
export function byInterest(metrics: readonly string[]): string[] {
  const interest = (name: string) =>
    (/acc|loss|score|reward|return|error|f1|auc|bleu|ppl|perplexity/i.test(name) ? 2 : 0) +
    (/(?:^|[^a-z])(?:e?val(?:id|idation|uation)?|test|dev|hparam)(?![a-z])/i.test(name) ? 1 : 0);
  return metrics.toSorted((a, b) => interest(b) - interest(a));
}

export const leadingMetrics = ({ metrics, common_metrics }: Available) =>
  [...new Set([...byInterest(common_metrics), ...byInterest(metrics)])].slice(0, DEFAULT_METRICS);

export function defaultColumns(available: Available): string[] {
  const { hparams } = available;
  const varying = hparams.filter(({ differs }) => differs).length;
  const count = clamp(varying, DEFAULT_HPARAMS.fewest, DEFAULT_HPARAMS.most);
  const first = hparams.toSorted((a, b) => Number(b.differs) - Number(a.differs)).slice(0, count);
  return [
    ...first.map(({ name }) => hparamColumn(name)),
    ...leadingMetrics(available).flatMap(metricColumns),
  ];
}

/** Hyperparameters first, and each metric's statistics side by side. */
export function arranged(columns: readonly string[]): string[] {
  const chosen = new Set(columns);
  const metrics = new Set(columns.filter((column) => !isHparam(column)).map(nameOf));
  return [
    ...[...chosen].filter(isHparam),
    ...[...metrics].flatMap(metricColumns).filter((column) => chosen.has(column)),
  ];
}

/** Behind many hyperparameters the result would be out of sight, so it then goes before them. */
export function withResultInSight(columns: readonly string[], metric = ""): readonly string[] {
  if (columns.filter(isHparam).length <= DEFAULT_HPARAMS.fewest) return columns;
  const isResult = (column: string) => !isHparam(column) && nameOf(column) === nameOf(metric);
  return columns.toSorted((a, b) => Number(isResult(b)) - Number(isResult(a)));
}

/**
 * The columns whose cells are not all alike in these rows.
 * A run with no hyperparameters at all, such as Keras's `train`, does not make each of them differ.
 */
export function differing(table: Table, columns: readonly string[], rows: readonly number[]): string[] {
  const hparams = [...table.columns].flatMap(([column, cells]) => (isHparam(column) ? [cells] : []));
  const configured = rows.filter((row) => hparams.some((cells) => cells[row] !== null));
  return columns.filter((column) => {
    const cells = table.columns.get(column) ?? [];
    const among = isHparam(column) ? configured : rows;
    return among.some((row) => String(cells[row]) !== String(cells[among[0]]));
  });
}
