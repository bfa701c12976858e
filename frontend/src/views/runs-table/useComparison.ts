/** The runs view's data: which columns and rows there are, given the state in the URL. */

import { useMemo } from "react";
import { useApi } from "@/api/useApi";
import { useSame } from "@/lib/hooks";
import { useNotes } from "@/notes/useNotes";
import { type Run, runMatcher, useRuns } from "@/runs/useRuns";
import { flag, list, text, useUrlState } from "@/state/url";
import { derivedTag } from "@/views/scalars/charts";
import { useDerived } from "@/views/scalars/settings";
import { withinBrushes } from "./brushes";
import { type Cell, type Table, toTable } from "./cells";
import {
  type Available,
  arranged,
  defaultColumns,
  differing,
  isColumn,
  isMetric,
  leadingMetrics,
  MAX_FETCHED_COLUMNS,
  MAX_SHOWN_COLUMNS,
  nameOf,
  RUN_COLUMNS,
  withResultFirst,
} from "./columns";
import { useBrushes, useWhere } from "./narrowing";
import { columnOfKey, sorted } from "./sorting";

export const useSort = () => useUrlState("sort", list());
/** Empty for the default columns. One empty name stands for none. */
export const useChosenColumns = () => useUrlState("col", list());
export const useOnlyDiffering = () => useUrlState("differ", flag());
export const useShowHidden = () => useUrlState("hidden", flag());
export const useNameFilter = () => useUrlState("filter", text());

const NO_TABLE: Table = { runs: [], columns: new Map() };

export type Comparison = ReturnType<typeof useComparison>;

function withRunColumns(table: Table, byName: ReadonlyMap<string, Run>): Table {
  const own = Object.keys(RUN_COLUMNS).map((column): [string, Cell[]] => {
    const field = nameOf(column) as "state" | "last_step" | "updated";
    return [column, table.runs.map((run) => byName.get(run)?.[field] ?? null)];
  });
  return { ...table, columns: new Map([...table.columns, ...own]) };
}

function useColumns(available: Available) {
  const [chosen] = useChosenColumns();
  const [givenMetric] = useUrlState("metric", text());
  const [derived] = useDerived();
  const columns = useMemo(
    () =>
      chosen.length
        ? arranged(chosen.filter(isColumn)).slice(0, MAX_SHOWN_COLUMNS)
        : defaultColumns(available, derived.map(derivedTag)).slice(0, MAX_SHOWN_COLUMNS),
    [chosen, available, derived],
  );
  const metric = useMemo(() => {
    if (isColumn(givenMetric) && isMetric(givenMetric)) return givenMetric;
    return available.main ?? (available.metrics.length ? `last:${leadingMetrics(available)[0]}` : undefined);
  }, [givenMetric, available]);
  return { columns, metric };
}

export function useComparison(available: Available) {
  const { columns, metric } = useColumns(available);
  const [[where], [brushes], [chosenSort], [names]] = [useWhere(), useBrushes(), useSort(), useNameFilter()];
  const [[onlyDiffering], [showHidden]] = [useOnlyDiffering(), useShowHidden()];
  const { selected, all, byName, baseline } = useRuns();
  // Until the user sorts, the best run is on top.
  const sort = useSame(
    chosenSort.length || !available.main ? chosenSort : [available.main.replace(/^max/, "-max")],
  );
  const { hidden } = useNotes();

  const wanted = [...columns, metric, ...brushes.map(([column]) => column), ...sort.map(columnOfKey)];
  const column = [...new Set(wanted.filter(isColumn))]
    .filter((each) => !(each in RUN_COLUMNS))
    .slice(0, MAX_FETCHED_COLUMNS);
  const query = useApi("/table", { column, filter: where, baseline });
  const table = useMemo(
    () => (query.data ? withRunColumns(toTable(query.data), byName) : NO_TABLE),
    [query.data, byName],
  );

  const unbrushed = useMemo(() => {
    const [matches, left] = [runMatcher(names), new Set(showHidden ? [] : hidden)];
    const rowOf = new Map(table.runs.map((run, row) => [run, row]));
    return all.flatMap((run) => (matches(run) && !left.has(run.name) ? (rowOf.get(run.name) ?? []) : []));
  }, [table, all, names, hidden, showHidden]);
  const ordered = useMemo(() => {
    const isBaseline = (row: number) => Number(table.runs[row] === baseline);
    return sorted(table, unbrushed, sort).sort((a, b) => isBaseline(b) - isBaseline(a));
  }, [table, unbrushed, sort, baseline]);
  const rows = useMemo(() => ordered.filter(withinBrushes(table, brushes)), [table, ordered, brushes]);
  const loaded = useMemo(() => columns.filter((each) => table.columns.has(each)), [columns, table]);
  const varying = useMemo(
    () =>
      differing(
        table,
        loaded.filter((each) => !(each in RUN_COLUMNS)),
        unbrushed,
      ),
    [table, loaded, unbrushed],
  );
  const differingNow = useMemo(() => {
    if (!onlyDiffering) return undefined;
    const names = new Set(selected);
    const ticked = rows.filter((row) => names.has(table.runs[row]));
    return rows.length > 1 ? differing(table, loaded, ticked.length > 1 ? ticked : rows) : undefined;
  }, [onlyDiffering, table, loaded, rows, selected]);

  const shown = useMemo(
    () => withResultFirst(differingNow ?? loaded, metric),
    [differingNow, loaded, metric],
  );

  return {
    query,
    table,
    metric,
    sort,
    /** The chosen columns. */
    columns,
    /** Those of them that the table shows. */
    shown,
    /** Those that differ among the plotted runs. */
    varying,
    /** The rows of the plots, where brushes dim a run but do not remove it. */
    unbrushed,
    /** The rows of the table, in order. */
    rows,
  };
}
