/** The table's filter and brushes, which narrow the runs of every view. */
import { Funnel, X } from "lucide-react";
import { useCallback, useMemo, useRef } from "react";
import { useApi } from "@/api/useApi";
import { ViewLink } from "@/app/ViewLink";
import { list, text, updateUrl, useUrlState } from "@/state/url";
import { IconButton } from "@/ui";
import { type Brush, describeBrush, readBrushes, withinBrushes, writeBrushes } from "./brushes";
import { toTable } from "./cells";
import styles from "./narrowing.module.css";

export const useWhere = () => useUrlState("where", text());

export function useBrushes(): [readonly Brush[], (brushes: readonly Brush[]) => void] {
  const [values, setValues] = useUrlState("brush", list());
  return [
    useMemo(() => readBrushes(values), [values]),
    useCallback((brushes) => setValues(writeBrushes(brushes)), [setValues]),
  ];
}

function useNarrowing() {
  const [[where], [brushes]] = [useWhere(), useBrushes()];
  const active = where !== "" || brushes.length > 0;
  const { data, error } = useApi(
    "/table",
    { filter: where, column: brushes.map(([column]) => column) },
    { enabled: active },
  );
  return { where, brushes, active, data, error };
}

/** Undefined while a page that opened with a filter waits to learn who passes. */
export function useFilteredOut(): string[] | undefined {
  const { brushes, active, data, error } = useNarrowing();
  const all = useApi("/trainings").data?.trainings;
  const known = useRef(false);
  known.current ||= !active || data !== undefined || error !== null;
  const filteredOut = useMemo(() => {
    if (!active || !data || !all) return [];
    const within = withinBrushes(toTable(data), brushes);
    const passing = new Set(data.runs.filter((_, row) => within(row)));
    return all.flatMap(({ name }) => (passing.has(name) ? [] : name));
  }, [active, data, all, brushes]);
  return known.current ? filteredOut : undefined;
}

export function NarrowingNote() {
  const { where, brushes, active, error } = useNarrowing();
  if (!active) return null;
  const conditions = [where, ...brushes.map(describeBrush)].filter(Boolean).join("; ");
  return (
    <div role="note" className={styles.note} data-failed={error !== null}>
      <Funnel size={13} />
      <ViewLink view="runs" title={error?.message ?? conditions}>
        {error && "Not applied: "}
        {conditions}
      </ViewLink>
      <IconButton
        icon={X}
        label="Clear the table's filter"
        small
        onClick={() => updateUrl({ where: null, brush: null })}
      />
    </div>
  );
}
