/** The table's order, as keys such as `-max:accuracy`. A minus means descending. */
import { compareCells, isBlank, type Table } from "./cells";

export const NAME = "name";
const MAX_KEYS = 4;

export const columnOfKey = (key: string) => key.replace(/^-/, "");

export function directionOf(keys: readonly string[], column: string) {
  return keys.includes(column) ? "ascending" : keys.includes(`-${column}`) ? "descending" : undefined;
}

/** Ascending, descending, then unsorted. With `add`, the other keys stay. */
export function cycle(keys: readonly string[], column: string, add: boolean): string[] {
  const next = { ascending: [`-${column}`], descending: [], none: [column] }[
    directionOf(keys, column) ?? "none"
  ];
  if (!add) return next;
  if (!directionOf(keys, column)) return [...keys, ...next].slice(-MAX_KEYS);
  return keys.flatMap((key) => (columnOfKey(key) === column ? next : key));
}

/** Missing values and NaN come last in either direction. Ties, and `NAME`, keep to the order of `rows`. */
export function sorted(table: Table, rows: readonly number[], keys: readonly string[]): number[] {
  const places = new Map(rows.map((row, place) => [row, place]));
  const given = (a: number, b: number) => (places.get(a) ?? 0) - (places.get(b) ?? 0);
  const orders = keys.map((key) => {
    const [sign, cells] = [key.startsWith("-") ? -1 : 1, table.columns.get(columnOfKey(key))];
    if (!cells) return (a: number, b: number) => (columnOfKey(key) === NAME ? sign * given(a, b) : 0);
    return (a: number, b: number) =>
      compareCells(cells[a], cells[b]) * (isBlank(cells[a]) || isBlank(cells[b]) ? -1 : sign);
  });
  return rows.toSorted((a, b) => orders.reduce((order, compare) => order || compare(a, b), 0));
}
