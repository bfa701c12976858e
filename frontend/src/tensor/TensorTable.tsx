/** A slice as a table. Only the cells in sight are rendered. */
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { useSize } from "@/lib/hooks";
import { type Range, rangeOf } from "@/lib/numbers";
import { Empty } from "@/ui";
import { css, type Rgb } from "./colors";
import { type Cells, cellAt, cellText, exactly, toMatrix } from "./matrix";
import styles from "./tensor.module.css";

const ROW_HEIGHT = 24;
const widthOf = (number: string) => 15 + 7 * number.length;
const NUMBER_WIDTH = widthOf("-1.2345e-10"); // Columns widen for longer numbers, so that none is cut off.
const TEXT_WIDTH = 180;
const POSITIVE: Rgb = [240, 130, 70];
const NEGATIVE: Rgb = [60, 140, 230];

export interface CellsProps {
  label: string;
  cells: Cells;
  /** What the colours span, so that several slices can share them. The slice's own range, by default. */
  range?: Range;
  /** The index of a cell for a table to go to. */
  marked?: readonly number[];
}

/** The positions in sight. Scrolling moves by whole cells, as in a spreadsheet. */
function inSight(scrolled: number, room: number, size: number, count: number): number[] {
  const first = Math.max(
    0,
    Math.min(Math.round(scrolled / size), count - Math.max(1, Math.floor(room / size))),
  );
  return Array.from({ length: Math.min(count - first, Math.ceil(room / size)) }, (_, index) => first + index);
}

export function TensorTable({ label, cells, range, marked }: CellsProps) {
  const [ref, { width, height }] = useSize<HTMLElement>();
  const [scrolled, setScrolled] = useState({ left: 0, top: 0 });
  const matrix = useMemo(() => toMatrix(cells, "down"), [cells]);
  const ownRange = useMemo(() => rangeOf(matrix.values), [matrix]);
  const [numberWidth, setNumberWidth] = useState(NUMBER_WIDTH);
  const cellWidth = cells.texts ? TEXT_WIDTH : numberWidth;
  const target = marked ? cellAt(cells, marked) : -1;
  const content = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (target < 0 || !width) return;
    const [row, column] = [Math.floor(target / matrix.columns), target % matrix.columns];
    content.current?.parentElement?.scrollTo((column - 1) * cellWidth, (row - 1) * ROW_HEIGHT);
  }, [target, matrix.columns, cellWidth, width]);
  if (!matrix.rows) return <Empty title="No values">This slice is empty.</Empty>;

  const reach = Math.max(...(range ?? ownRange).map(Math.abs)) || 1;
  const headWidth = 24 + 7 * Math.max(matrix.rowLabel(0).length, matrix.rowLabel(matrix.rows - 1).length);
  const rows = inSight(scrolled.top, height - ROW_HEIGHT, ROW_HEIGHT, matrix.rows);
  const columns = inSight(scrolled.left, width - headWidth, cellWidth, matrix.columns);
  const extent = (head: number, size: number, count: number, room: number) =>
    room + size * Math.max(0, count - Math.max(1, Math.floor((room - head) / size)));

  const cell = (index: number) => {
    const value = matrix.values[index];
    const text = cells.texts?.[index];
    const shown = text ?? cellText(matrix, index);
    if (text === undefined && widthOf(shown) > numberWidth) setNumberWidth(widthOf(shown));
    const finite = Number.isFinite(value);
    // A strong value is a strong tint, and zero none, so that the digits stay legible in both themes.
    const strength = Math.min(1, Math.abs(value) / reach);
    const tint =
      finite && text === undefined ? css(value < 0 ? NEGATIVE : POSITIVE, 0.35 * strength) : undefined;
    return (
      <td
        key={index}
        title={`${matrix.position(index)} = ${text ?? exactly(value)}`}
        aria-current={index === target || undefined}
        className={finite ? undefined : styles.nonFinite}
        style={{ background: tint }}
      >
        {shown}
      </td>
    );
  };

  return (
    <div className={styles.fill}>
      <section
        ref={ref}
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard scrolls it.
        tabIndex={0}
        className={styles.scroller}
        onScroll={({ currentTarget: { scrollLeft, scrollTop } }) =>
          setScrolled({ left: scrollLeft, top: scrollTop })
        }
      >
        <div
          ref={content}
          style={{
            width: extent(headWidth, cellWidth, matrix.columns, width),
            height: extent(ROW_HEIGHT, ROW_HEIGHT, matrix.rows, height),
          }}
        >
          <div className={styles.window} style={{ width, height }}>
            <table
              aria-rowcount={matrix.rows + 1}
              aria-colcount={matrix.columns + 1}
              style={{ width: headWidth + columns.length * cellWidth }}
            >
              <thead>
                <tr>
                  <th aria-label="Index" style={{ width: headWidth }} />
                  {columns.map((column) => (
                    <th key={column} scope="col">
                      {matrix.columnLabel(column) || "value"}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <tr key={row} aria-rowindex={row + 2}>
                    <th scope="row">{matrix.rowLabel(row)}</th>
                    {columns.map((column) => cell(row * matrix.columns + column))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </div>
      </section>
    </div>
  );
}
