/** The table itself. Only the rows in sight are rendered. */

import { type Range, useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type ComponentProps, useEffect, useMemo, useRef, useState } from "react";
import { digitsFor } from "@/lib/format";
import { useSize } from "@/lib/hooks";
import { NotesEditor } from "@/notes/NotesEditor";
import { useNotes } from "@/notes/useNotes";
import { stateText } from "@/runs/RunState";
import { type Runs, useRuns } from "@/runs/useRuns";
import { Checkbox, Dialog } from "@/ui";
import { formatCell, numberOf, type Table } from "./cells";
import { headingsOf, isMetric } from "./columns";
import { useBrushes, useWhere } from "./narrowing";
import { pointedRun } from "./pointed";
import { ROW_HEIGHT, RunRow, type ShownColumn } from "./RunRow";
import { cycle, directionOf, NAME } from "./sorting";
import styles from "./table.module.css";
import { type Comparison, useSort } from "./useComparison";

const CHARACTER_WIDTH = 7.4;
const DIGIT_WIDTH = 8.3;
const METRIC_DIGITS = [4, 6] as const;
const DIFFERENCE_WIDTH = 62;
const SAMPLED_CELLS = 200;
const NOTES_WIDTH = 220;
const HEAD_HEIGHT = 52;
const BLOCK_ROWS = 6;

const longest = (texts: readonly string[]) => texts.reduce((most, text) => Math.max(most, text.length), 0);
const groupOf = (column: string) => `${isMetric(column)} ${headingsOf(column)[0]}`;

/** Widths are fixed beforehand, or they would jump as rows scroll in. */
function layOut(
  table: Table,
  columns: readonly string[],
  byName: Runs["byName"],
  baseline?: string,
): ShownColumn[] {
  return columns.map((id, index) => {
    const cells = table.columns.get(id) ?? [];
    const every = Math.ceil(cells.length / SAMPLED_CELLS);
    const rows = cells.flatMap((cell, row) => (cell !== null && row % every === 0 ? row : []));
    const sample = rows.map((row) => cells[row]);
    const span = columns.filter((other) => groupOf(other) === groupOf(id)).length;
    const [upper, lower] = headingsOf(id);
    const heading = Math.max(lower.length * 0.9, isMetric(id) ? upper.length / span : 0) + 1;
    const digits = isMetric(id) ? digitsFor(sample.map(Number), ...METRIC_DIGITS) : undefined;
    const base = baseline === undefined ? undefined : table.baseline?.get(id);
    const texts = rows.map((row) => {
      const run = byName.get(table.runs[row]);
      return id === "run:updated"
        ? "just now"
        : id === "run:state" && run
          ? stateText(run)
          : formatCell(cells[row], digits);
    });
    const content = Math.max(5, longest(texts));
    const room = isMetric(id) && typeof base === "number" ? DIFFERENCE_WIDTH : 0;
    return {
      id,
      cells,
      digits,
      base,
      width: Math.round(
        22 + room + Math.min(240, Math.max(CHARACTER_WIDTH * heading, DIGIT_WIDTH * content)),
      ),
      numeric: sample.every((cell) => numberOf(cell) !== undefined),
      span: index && groupOf(columns[index - 1]) === groupOf(id) ? 0 : span,
    };
  });
}

/** Rows come and go in blocks, so that most frames of a scroll need no layout. */
function inBlocks({ startIndex, endIndex, count }: Range): number[] {
  const block = Math.floor(startIndex / BLOCK_ROWS);
  const blocks = Math.ceil((endIndex - startIndex) / BLOCK_ROWS) + 2;
  const first = Math.max(0, (block - 1) * BLOCK_ROWS);
  return Array.from(
    { length: Math.min(count, (block + blocks) * BLOCK_ROWS) - first },
    (_, index) => first + index,
  );
}

export function RunsTable({ comparison: { table, shown, rows, sort } }: { comparison: Comparison }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [measure, { width: room }] = useSize();
  const [edited, setEdited] = useState<string>();
  const notes = useNotes();
  const { byName, baseline, labelOf } = useRuns();
  const columns = useMemo(() => layOut(table, shown, byName, baseline), [table, shown, byName, baseline]);
  const noted = useMemo(
    () => table.runs.some((run) => notes.of(run).text || notes.of(run).labels.length),
    [table, notes],
  );
  const nameLength = useMemo(() => longest(table.runs.map(labelOf)), [table, labelOf]);
  const nameWidth = Math.round(
    Math.min(Math.max(190, room * 0.3), 170 + CHARACTER_WIDTH * Math.max(8, nameLength)),
  );
  const width = columns.reduce((sum, column) => sum + column.width, nameWidth + (noted ? NOTES_WIDTH : 0));
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    scrollMargin: HEAD_HEIGHT,
    rangeExtractor: inBlocks,
  });
  const items = virtual.getVirtualItems();
  const above = items[0]?.index ?? 0;
  useEffect(() => () => pointedRun.set(undefined), []);
  const question = JSON.stringify([useSort()[0], useWhere()[0], useBrushes()[0]]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: A new order or filter is read from its top.
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [question]);

  return (
    <div ref={measure} className={styles.frame}>
      <div
        ref={scroller}
        className={styles.scroller}
        style={{ scrollPadding: `${HEAD_HEIGHT}px 0 0 ${nameWidth}px` }}
      >
        <div style={{ height: HEAD_HEIGHT + rows.length * ROW_HEIGHT }}>
          <table aria-rowcount={rows.length + 2} className={styles.table} style={{ minWidth: width }}>
            <colgroup>
              <col style={{ width: nameWidth }} />
              {noted && <col style={{ width: NOTES_WIDTH }} />}
              {columns.map(({ id, width }) => (
                <col key={id} style={{ width }} />
              ))}
              <col />
            </colgroup>
            <Head sort={sort} columns={columns} noted={noted} />
            <tbody onPointerLeave={() => pointedRun.set(undefined)}>
              <Gap rows={above} />
              {items.map(({ index }) => (
                <RunRow
                  key={table.runs[rows[index]]}
                  run={table.runs[rows[index]]}
                  row={rows[index]}
                  place={index}
                  columns={columns}
                  noted={noted}
                  notes={notes.of(table.runs[rows[index]])}
                  onEdit={setEdited}
                />
              ))}
              <Gap rows={rows.length - above - items.length} />
            </tbody>
          </table>
        </div>
      </div>
      {edited !== undefined && (
        <Dialog title={`Notes on ${labelOf(edited)}`} onClose={() => setEdited(undefined)}>
          <NotesEditor run={edited} />
        </Dialog>
      )}
    </div>
  );
}

function Gap({ rows }: { rows: number }) {
  return rows > 0 && <tr aria-hidden style={{ height: rows * ROW_HEIGHT }} />;
}

function Head({
  sort,
  columns,
  noted,
}: {
  sort: readonly string[];
  columns: readonly ShownColumn[];
  noted: boolean;
}) {
  const { listed, selected, select, selectAll } = useRuns();
  const all = selected.length > 0 && selected.length === listed.length;
  return (
    <thead>
      <tr>
        <td className={styles.name} />
        {noted && <td />}
        {columns.map(({ id, span }) => {
          const [title] = headingsOf(id);
          return (
            span > 0 && (
              <th key={id} scope="colgroup" colSpan={span} title={title} data-first>
                {title}
              </th>
            )
          );
        })}
        <td data-first />
      </tr>
      <tr>
        <SortHeading sort={sort} column={NAME} text="Run" className={styles.name}>
          <Checkbox aria-label="Select all" checked={all} onChange={() => (all ? select([]) : selectAll())} />
        </SortHeading>
        {noted && <th scope="col">Labels and notes</th>}
        {columns.map(({ id, numeric, span, base }) => (
          <SortHeading
            key={id}
            column={id}
            text={headingsOf(id)[1]}
            sort={sort}
            data-numeric={numeric || undefined}
            style={{
              paddingRight: isMetric(id) && typeof base === "number" ? 10 + DIFFERENCE_WIDTH : undefined,
            }}
            data-first={span > 0 || undefined}
          />
        ))}
        <td data-first />
      </tr>
    </thead>
  );
}

function SortHeading({
  column,
  text,
  sort,
  children,
  ...rest
}: ComponentProps<"th"> & { column: string; text: string; sort: readonly string[] }) {
  const [chosen, setSort] = useSort();
  const direction = directionOf(sort, column);
  const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
  const label = isMetric(column) ? `${text} of ${headingsOf(column)[0]}` : text;
  return (
    <th scope="col" aria-sort={direction} {...rest}>
      <div>
        {children}
        <button
          type="button"
          aria-label={`Sort by ${label}`}
          title={`Sort by ${label}. Shift adds a further key.`}
          onClick={(event) => {
            const next = cycle(sort, column, event.shiftKey);
            // Unsorted is the order that the table opens in, so that one turns round instead.
            setSort(next.length || chosen.length ? next : [column]);
          }}
        >
          <span>{text}</span>
          {direction && <Arrow size={12} />}
        </button>
      </div>
    </th>
  );
}
