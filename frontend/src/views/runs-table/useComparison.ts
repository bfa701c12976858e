/** The runs view's data: which columns and rows there are, given the state in the URL. */
import { useMemo } from "react";
import { useApi } from "@/api/useApi";
import { matcher } from "@/lib/names";
import { useNotes } from "@/notes/useNotes";
import { useRuns } from "@/runs/useRuns";
import { flag, list, text, useUrlState } from "@/state/url";
import { withinBrushes } from "./brushes";
import { type Table, toTable } from "./cells";
import {
  type Available,
  arranged,
  defaultColumns,
  differing,
  isColumn,
  isHparam,
  leadingMetrics,
  MAX_FETCHED_COLUMNS,
  MAX_SHOWN_COLUMNS,
  withResultInSight,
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

function useColumns(available: Available) {
  const [chosen] = useChosenColumns();
  const [givenMetric] = useUrlState("metric", text());
  const columns = useMemo(
    () =>
      chosen.length
        ? arranged(chosen.filter(isColumn)).slice(0, MAX_SHOWN_COLUMNS)
        : defaultColumns(available),
    [chosen, available],
  );
  const metric = useMemo(() => {
    if (isColumn(givenMetric) && !isHparam(givenMetric)) return givenMetric;
    return available.metrics.length ? `last:${leadingMetrics(available)[0]}` : undefined;
  }, [givenMetric, available]);
  return { columns, metric };
}

export function useComparison(available: Available) {
  const { columns, metric } = useColumns(available);
  const [[where], [brushes], [sort], [names]] = [useWhere(), useBrushes(), useSort(), useNameFilter()];
  const [[onlyDiffering], [showHidden]] = [useOnlyDiffering(), useShowHidden()];
  const { selected } = useRuns();
  const { hidden } = useNotes();

  const wanted = [...columns, metric, ...brushes.map(([column]) => column), ...sort.map(columnOfKey)];
  const column = [...new Set(wanted.filter(isColumn))].slice(0, MAX_FETCHED_COLUMNS);
  const query = useApi("/table", { column, filter: where });
  const table = useMemo(() => (query.data ? toTable(query.data) : NO_TABLE), [query.data]);

  const unbrushed = useMemo(() => {
    const [matches, left] = [matcher(names), new Set(showHidden ? [] : hidden)];
    return table.runs.flatMap((run, row) => (matches(run) && !left.has(run) ? row : []));
  }, [table, names, hidden, showHidden]);
  const ordered = useMemo(() => sorted(table, unbrushed, sort), [table, unbrushed, sort]);
  const rows = useMemo(() => ordered.filter(withinBrushes(table, brushes)), [table, ordered, brushes]);
  const loaded = useMemo(() => columns.filter((each) => table.columns.has(each)), [columns, table]);
  const varying = useMemo(() => differing(table, loaded, unbrushed), [table, loaded, unbrushed]);
  const differingNow = useMemo(() => {
    if (!onlyDiffering) return undefined;
    const names = new Set(selected);
    const ticked = rows.filter((row) => names.has(table.runs[row]));
    return rows.length > 1 ? differing(table, loaded, ticked.length > 1 ? ticked : rows) : undefined;
  }, [onlyDiffering, table, loaded, rows, selected]);

  const shown = useMemo(
    () => withResultInSight(differingNow ?? loaded, metric),
    [differingNow, loaded, metric],
  );

  return {
    query,
    table,
    metric,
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
