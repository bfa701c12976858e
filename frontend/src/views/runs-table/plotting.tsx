/** What the parallel coordinates and the scatter plot share: placed columns, colours and the read-out. */
import { interpolatePlasma } from "d3-scale-chromatic";
import { type PointerEvent, useMemo, useState } from "react";
import { openView } from "@/app/ViewLink";
import { Facts, type Point, pointerIn, Readout } from "@/charts";
import { useSame } from "@/lib/hooks";
import { nearest } from "@/lib/numbers";
import { useStore } from "@/lib/store";
import { useRuns } from "@/runs/useRuns";
import type { Theme } from "@/state/theme";
import { type Axis, makeAxis } from "./axis";
import { type Cell, formatCell, plotted, type Table } from "./cells";
import { isHparam, titleOf } from "./columns";
import styles from "./plots.module.css";
import { pointedRun } from "./pointed";
import type { Comparison } from "./useComparison";

export interface PlotProps {
  comparison: Comparison;
  metric: string;
}

export interface Dimension {
  column: string;
  axis: Axis;
  cells: readonly Cell[];
  /** Each row's place on the axis. */
  places: Float32Array;
}

const REACH = 8;
const MAX_FACTS = 14;
const CHARACTER_WIDTH = 6.2;

/** A run that has none of the columns, such as the folder that holds a sweep, is left out. */
export function useDimensions({ table, unbrushed }: Comparison, wanted: readonly string[]) {
  const present = useSame([...new Set(wanted)].filter((column) => table.columns.has(column)));
  return useMemo(() => {
    const columns = present.map((column) => ({
      column,
      cells: table.columns.get(column) ?? [],
    }));
    const rows = unbrushed.filter((row) => columns.some(({ cells }) => cells[row] !== null));
    const dimensions = columns.map(({ column, cells }): Dimension => {
      const axis = makeAxis(
        rows.map((row) => cells[row]),
        isHparam(column),
      );
      const places = new Float32Array(cells.length);
      for (const row of rows) places[row] = axis.place(plotted(cells[row]));
      return { column, axis, cells, places };
    });
    return { dimensions, rows };
  }, [present, table, unbrushed]);
}

export function useSelectedRows(table: Table, rows: readonly number[]): number[] {
  const { selected } = useRuns();
  return useMemo(() => {
    const names = new Set(selected);
    return rows.filter((row) => names.has(table.runs[row]));
  }, [table, rows, selected]);
}

/** Each theme drops the end of the ramp that would vanish on its background. */
export const rampColor = (at: number, theme: Theme) =>
  interpolatePlasma(theme === "dark" ? 0.25 + 0.7 * at : 0.08 + 0.76 * at);

export function shortened(text: string, width: number): string {
  const fits = Math.max(3, Math.floor(width / CHARACTER_WIDTH));
  return text.length <= fits ? text : `${text.slice(0, (fits - 1) >> 1)}…${text.slice(-(fits >> 1))}`;
}

export const axisTitle = ({ column, axis }: Dimension) =>
  `${titleOf(column)}${axis.kind === "log" ? " (log)" : ""}`;

/** Spread `handlers` on the plot: its nearest mark is then read out, and a click opens that run. */
export function usePointing(
  table: Table,
  rows: readonly number[],
  dimensions: readonly Dimension[],
  distance: (row: number, pointer: Point) => number,
) {
  const [pointer, setPointer] = useState<Point>();
  const run = useStore(pointedRun);
  const { labelOf } = useRuns();
  const row = rows.find((each) => table.runs[each] === run);
  const point = (at?: Point) => {
    const found = at && nearest(rows, (each) => distance(each, at));
    const near = at && found !== undefined && distance(found, at) <= REACH;
    setPointer(near ? at : undefined);
    pointedRun.set(near ? table.runs[found] : undefined);
  };
  const facts = (row: number) =>
    Object.fromEntries(
      dimensions
        .slice(-MAX_FACTS)
        .map(({ column, cells }) => [titleOf(column), formatCell(cells[row]) || "none"]),
    );
  return {
    row,
    handlers: {
      "data-pointing": pointer !== undefined,
      onPointerMove: (event: PointerEvent) => point(pointerIn(event)),
      onPointerLeave: () => point(),
      onClick: () => pointer && run !== undefined && openView("run", { name: run }),
    },
    readout: pointer && row !== undefined && (
      <Readout at={pointer}>
        <h4 className={styles.runName}>{labelOf(table.runs[row])}</h4>
        <Facts facts={facts(row)} />
      </Readout>
    ),
  };
}
