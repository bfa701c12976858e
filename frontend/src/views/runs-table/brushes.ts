/** Ranges marked on the axes of the parallel coordinates. */
import { type Cell, compareCells, formatCell, plotted, type Table } from "./cells";
import { isColumn, titleOf } from "./columns";

/** Both ends are included. A null `from` takes in the runs that lack the value. */
export type Brush = readonly [column: string, from: Cell, to: Cell];

const MAX_BRUSHES = 12;

function parse(text: string): Brush[] {
  try {
    const [column, from = null, to = null] = JSON.parse(text);
    return isColumn(column) ? [[column, from, to]] : [];
  } catch {
    return [];
  }
}

export const readBrushes = (values: readonly string[]) => values.flatMap(parse).slice(-MAX_BRUSHES);
export const writeBrushes = (brushes: readonly Brush[]) => brushes.map((brush) => JSON.stringify(brush));

export function withBrush(brushes: readonly Brush[], column: string, ends?: readonly [Cell, Cell]): Brush[] {
  const others = brushes.filter(([other]) => other !== column);
  return ends ? [...others, [column, ...ends]] : others;
}

export function withinBrushes(table: Table, brushes: readonly Brush[]): (row: number) => boolean {
  return (row) =>
    brushes.every(([column, from, to]) => {
      const cells = table.columns.get(column);
      if (!cells) return true; // It is on its way.
      const cell = plotted(cells[row]);
      return compareCells(cell, from) >= 0 && compareCells(cell, to) <= 0;
    });
}

export function describeBrush([column, from, to]: Brush): string {
  const [title, low, high] = [titleOf(column), formatCell(from), formatCell(to)];
  if (to === null) return `no ${title}`;
  if (from === null) return `${title} ≤ ${high} or none`;
  if (from === to) return `${title} = ${low}`;
  if (from === "-Infinity") return `${title} ≤ ${high}`;
  return to === "Infinity" ? `${title} ≥ ${low}` : `${low} ≤ ${title} ≤ ${high}`;
}
