/** Columns, spelled as the API does: `hparam:lr`, `last:loss`, `min_step:loss`, `at:acc@min:loss`, `run:state`. */
import type { Answer } from "@/api/client";
import type { Table } from "./cells";

export type Available = Answer<"/table/columns">;

export const STATISTICS = ["last", "min", "max"] as const;
/** The API gives 100 at once, and sorting, brushes and plots may need some that are not shown. */
export const MAX_SHOWN_COLUMNS = 80;
export const MAX_FETCHED_COLUMNS = 100;
const DEFAULT_METRICS = 6;
const DEFAULT_HPARAMS = 30;
/** With no setting that differs, this many show all the same. */
const CONSTANT_HPARAMS = 4;
/** These come with the list of runs, so the table does not ask for them. */
export const RUN_COLUMNS: Record<string, string> = {
  "run:state": "state",
  "run:last_step": "step",
  "run:updated": "last point",
};
const METRIC_SOURCES = ["last", "min", "min_step", "max", "max_step", "at"];

export const isColumn = (text: unknown): text is string =>
  typeof text === "string" &&
  (/^(hparam|last|min|max|min_step|max_step|at):/.test(text) || Object.hasOwn(RUN_COLUMNS, text));
export const sourceOf = (column: string) => column.slice(0, column.indexOf(":"));
const AT = /@((?:min|max):.*)$/s;
/** The hyperparameter or the metric. */
export function nameOf(column: string): string {
  const name = column.slice(column.indexOf(":") + 1);
  return sourceOf(column) === "at" ? name.replace(AT, "") : name;
}
export const isMetric = (column: string) => METRIC_SOURCES.includes(sourceOf(column));
/** For a column such as `min:loss`: its step, and another metric's value there. */
export const stepColumn = (best: string) => best.replace(":", "_step:");
export const atColumn = (name: string, best: string) => `at:${name}@${best}`;
export const isHparam = (column: string) => sourceOf(column) === "hparam";
export const hparamColumn = (name: string) => `hparam:${name}`;
export const metricColumns = (name: string) => STATISTICS.map((statistic) => `${statistic}:${name}`);

export function titleOf(column: string): string {
  const [source, name] = [sourceOf(column), nameOf(column)];
  if (source === "at") return `${name} at ${titleOf(AT.exec(column)?.[1] ?? "")}`;
  return RUN_COLUMNS[column] ?? (source === "hparam" || source === "last" ? name : `${source}(${name})`);
}

/** The table's two rows of headings. Neighbours share the upper one. */
export function headingsOf(column: string): [upper: string, lower: string] {
  if (!isMetric(column)) return [isHparam(column) ? "Hyperparameters" : "Progress", titleOf(column)];
  const [source, name] = [sourceOf(column), nameOf(column)];
  const lower = source === "at" ? titleOf(column).slice(name.length + 1) : source.replace("_", " ");
  return [name.replace(/^=/, ""), lower];
}

/** Results before diagnostics, and validation before training. */
export function byInterest(metrics: readonly string[]): string[] {
  const interest = (name: string) =>
    (/acc|loss|score|reward|return|error|f1|auc|bleu|ppl|perplexity/i.test(name) ? 2 : 0) +
    (/(?:^|[^a-z])(?:e?val(?:id|idation|uation)?|test|dev|hparam)(?![a-z])/i.test(name) ? 1 : 0);
  return metrics.toSorted((a, b) => interest(b) - interest(a));
}

export const leadingMetrics = ({ metrics, common_metrics, main }: Available) =>
  [
    ...new Set([...(main ? [nameOf(main)] : []), ...byInterest(common_metrics), ...byInterest(metrics)]),
  ].slice(0, DEFAULT_METRICS);

/** The settings that tell the runs apart, the main metric's best step, and the other results at that step. */
export function defaultColumns(available: Available, derived: readonly string[] = []): string[] {
  const { hparams, main } = available;
  const telling = hparams.filter((each) => each.telling).slice(0, DEFAULT_HPARAMS);
  const settings = telling.length ? telling : hparams.slice(0, CONSTANT_HPARAMS);
  const atBest = (name: string) =>
    !main ? [] : name === nameOf(main) ? [stepColumn(main)] : [atColumn(name, main)];
  return arranged([
    ...settings.map(({ name }) => hparamColumn(name)),
    ...Object.keys(RUN_COLUMNS),
    ...[...leadingMetrics(available), ...derived].flatMap((name) => [
      ...metricColumns(name),
      ...atBest(name),
    ]),
  ]);
}

/** Hyperparameters first, then the progress, and each metric's statistics side by side. */
export function arranged(columns: readonly string[]): string[] {
  const chosen = [...new Set(columns)];
  const metrics = [...new Set(chosen.filter(isMetric).map(nameOf))];
  const group = (column: string) =>
    isMetric(column) ? metrics.indexOf(nameOf(column)) : isHparam(column) ? -2 : -1;
  const place = (column: string) => METRIC_SOURCES.indexOf(sourceOf(column));
  return chosen.sort((a, b) => group(a) - group(b) || place(a) - place(b));
}

/** The result is what the table is opened for, so it goes before the hyperparameters. */
export function withResultFirst(columns: readonly string[], metric = ""): readonly string[] {
  const isResult = (column: string) => isMetric(column) && nameOf(column) === nameOf(metric);
  return columns.toSorted((a, b) => Number(isResult(b)) - Number(isResult(a)));
}

/**
 * The columns whose cells are not all alike in these rows.
 * A run with no hyperparameters at all does not make each of them differ.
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
