/** The spans of a window as objects, and the ways to find one. */
import type { Schema } from "@/api/client";
import { nearest } from "@/lib/numbers";

export interface Block {
  row: number;
  start: number;
  end: number;
  /** Above 1, `span` and `name` are those of the longest. */
  count: number;
  /** The share of it that its spans fill. */
  busy: number;
  span: number;
  name: string;
}

export function blocksOf(
  columns: Schema<"SpanBlocks"> | null | undefined,
  names: readonly string[],
): Block[] {
  return (columns?.row ?? []).map((row, at) => {
    const { start_us, us, count, busy, span, name } = columns as Schema<"SpanBlocks">;
    const start = Number(start_us[at]);
    return {
      row,
      start,
      end: start + Number(us[at]),
      count: count[at],
      busy: busy[at] / 100,
      span: span[at],
      name: names[name[at]],
    };
  });
}

const distance = ({ start, end }: Block, time: number) => Math.max(0, start - time, time - end);

/** The block of a row that is nearest to a time, within `reach`. Of equals, the first wins. */
export function blockAt(
  blocks: readonly Block[],
  row: number,
  time: number,
  reach: number,
): Block | undefined {
  const near = blocks.filter((block) => block.row === row && distance(block, time) <= reach);
  return nearest(near, (block) => distance(block, time));
}

/** Where an arrow key leads: along the row, or to the nearest block in the next row that has any. */
export function neighbour(
  blocks: readonly Block[],
  from: { row: number; start_us: number; us: number; span: number },
  [dx, dy]: readonly number[],
): Block | undefined {
  const middle = from.start_us + from.us / 2;
  if (dx) {
    const ahead = blocks.filter(({ row, span }) => row === from.row && (span - from.span) * dx > 0);
    return nearest(ahead, ({ span }) => span - from.span);
  }
  const row = nearest(
    blocks.filter(({ row }) => (row - from.row) * dy > 0),
    ({ row }) => row - from.row,
  )?.row;
  return row === undefined ? undefined : blockAt(blocks, row, middle, Infinity);
}
