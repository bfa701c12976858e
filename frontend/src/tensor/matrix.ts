/** Lay the cells of a slice out in rows and columns. */
import { type ApiNumber, digitsFor, formatNumber } from "@/lib/format";

/** The part of the API's `TensorSlice` that is needed to show it. */
export interface Cells {
  /** Where the slice lies on each axis of its tensor. */
  axes: readonly { start: number; step: number; size: number; kept: boolean }[];
  /** Flat, in row-major order. */
  values: readonly ApiNumber[];
  texts?: readonly string[] | null;
}

export interface Matrix {
  rows: number;
  columns: number;
  values: Float64Array;
  rowLabel(row: number): string;
  columnLabel(column: number): string;
  /** A cell's index in the whole tensor, such as "[0, 3, 7]". */
  position(cell: number): string;
}

/** The last kept axis runs across, and all others down. A vector runs as `vector` says. */
export function toMatrix({ axes, values }: Cells, vector: "across" | "down"): Matrix {
  const kept = axes.flatMap((axis, index) => (axis.kept ? index : []));
  const across = kept.length > 1 || vector === "across" ? kept.at(-1) : undefined;
  const columns = across === undefined ? 1 : axes[across].size;
  const indexOf = (cell: number) => {
    const index = axes.map(() => 0);
    for (let axis = axes.length - 1, rest = cell; axis >= 0; axis--) {
      const { start, step, size } = axes[axis];
      index[axis] = start + step * (rest % size);
      rest = Math.floor(rest / size);
    }
    return index;
  };
  const down = kept.filter((axis) => axis !== across);
  return {
    rows: columns && values.length / columns,
    columns,
    values: Float64Array.from(values, Number),
    rowLabel: (row) => down.map((axis) => indexOf(row * columns)[axis]).join(", "),
    columnLabel: (column) => (across === undefined ? "" : String(indexOf(column)[across])),
    position: (cell) => `[${indexOf(cell).join(", ")}]`,
  };
}

/** The cell that has this index in the whole tensor, or -1 if the slice leaves it out. */
export function cellAt({ axes }: Cells, index: readonly number[]): number {
  const places = axes.map(({ start, step }, axis) => (index[axis] - start) / step);
  const inside = places.every(
    (place, axis) => Number.isInteger(place) && place >= 0 && place < axes[axis].size,
  );
  return inside ? places.reduce((cell, place, axis) => cell * axes[axis].size + place, 0) : -1;
}

/** A cell's number, with the digits that tell it from the cells around it. Whole numbers have all theirs. */
export function cellText({ values, columns }: Matrix, cell: number): string {
  if (Number.isSafeInteger(values[cell])) return String(values[cell]);
  const around = [0, -1, 1, -columns, columns].flatMap((by) => values[cell + by] ?? []);
  const digits = Math.max(...around.map((other) => digitsFor([values[cell], other], 5, 17)));
  return formatNumber(values[cell], digits);
}

/** The fewest digits that name the same number, at the precision it seems to have been stored in. */
export function exactly(value: number): string {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
  if (Math.fround(value) !== value || Number.isSafeInteger(value)) return String(value);
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
}

export const formatShape = (shape: readonly number[]): string => shape.join(" × ") || "scalar";
