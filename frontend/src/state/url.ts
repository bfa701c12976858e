/** Keep view state in the query string, under readable keys, with defaults left out. */
import { useCallback, useMemo, useRef, useSyncExternalStore } from "react";
import { createStore, useStore } from "@/lib/store";

/** Changes to the same keys this close together, as from a slider or typing, are one step for Back. */
const BURST_MS = 800;
/** Browsers refuse history writes that come too fast. */
const WRITE_DELAY_MS = 120;

export type UrlChanges = Record<string, string | number | readonly string[] | null | undefined>;

const search = createStore(location.search);
let parsed = { search: "", query: new URLSearchParams() };
let burst = { keys: "", time: 0 };
let pendingWrite: number | undefined;

function cancelWrite(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
}

function write(method: "pushState" | "replaceState"): void {
  cancelWrite();
  history[method](null, "", location.pathname + search.get());
}

addEventListener("popstate", () => {
  cancelWrite();
  burst = { keys: "", time: 0 };
  search.set(location.search);
});

/** The current query. Do not change it. */
export function currentQuery(): URLSearchParams {
  if (parsed.search !== search.get())
    parsed = { search: search.get(), query: new URLSearchParams(search.get()) };
  return parsed.query;
}

/** The whole query string, with its "?". */
export const useSearch = () => useStore(search);

export function toSearch(base: URLSearchParams, changes: UrlChanges = {}): string {
  const query = new URLSearchParams(base);
  for (const [key, value] of Object.entries(changes)) {
    query.delete(key);
    for (const item of [value ?? []].flat()) query.append(key, String(item));
  }
  // These are legal in a query, and common in run and tag names.
  return query.size ? `?${query}`.replace(/%(2F|2C|3A)/g, decodeURIComponent) : "";
}

/** Go to a whole query string, such as that of a saved view. */
export function navigate(to: string, { replace = false } = {}): void {
  const next = toSearch(new URLSearchParams(to));
  if (next === search.get()) return;
  if (!replace && pendingWrite !== undefined) write("replaceState");
  burst = { keys: "", time: 0 };
  search.set(next);
  if (replace) pendingWrite ??= window.setTimeout(() => write("replaceState"), WRITE_DELAY_MS);
  else write("pushState");
}

/** Set some keys and keep the rest. Null removes a key. */
export function updateUrl(changes: UrlChanges, { replace = false } = {}): void {
  const next = toSearch(currentQuery(), changes);
  if (next === search.get()) return;
  const keys = Object.keys(changes).join();
  navigate(next, { replace: replace || (keys === burst.keys && performance.now() - burst.time < BURST_MS) });
  burst = { keys, time: performance.now() };
}

export interface Codec<T> {
  /** A missing or invalid value gives the default. */
  parse(values: string[]): T;
  /** The default gives no values. */
  format(value: T): readonly string[];
}

function single<T>(fallback: T, parse: (value: string) => T | undefined, format = (value: T) => `${value}`) {
  return {
    parse: (values) => (values.length ? (parse(values[0]) ?? fallback) : fallback),
    format: (value) => (value === fallback ? [] : [format(value)]),
  } satisfies Codec<T> as Codec<T>;
}

function parseNumber(value: string, min = -Infinity, max = Infinity): number | undefined {
  const result = value.trim() ? Number(value) : Number.NaN;
  return Number.isFinite(result) && result >= min && result <= max ? result : undefined;
}

export const text = (fallback = "") => single(fallback, (value) => value);
export const number = (fallback: number, min?: number, max?: number) =>
  single(fallback, (value) => parseNumber(value, min, max));
export const optionalNumber = (min?: number, max?: number) =>
  single<number | null>(null, (value) => parseNumber(value, min, max));
export const flag = (fallback = false) =>
  single(
    fallback,
    (value) => (value === "1" ? true : value === "0" ? false : undefined),
    (value) => (value ? "1" : "0"),
  );
/** The first choice is the default. */
export const oneOf = <const T extends string>(...choices: readonly T[]) =>
  single(choices[0], (value) => choices.find((choice) => choice === value));
export const list = (): Codec<readonly string[]> => ({
  parse: (values) => values,
  format: (values) => values,
});

/** Like useState. The codec may be made inline; the value keeps its identity until the key changes. */
export function useUrlState<T>(key: string, codec: Codec<T>): [T, (value: T) => void] {
  const raw = useSyncExternalStore(search.subscribe, () => JSON.stringify(currentQuery().getAll(key)));
  const latest = useRef(codec);
  latest.current = codec;
  const values: string[] = useMemo(() => JSON.parse(raw), [raw]);
  const set = useCallback((value: T) => updateUrl({ [key]: latest.current.format(value) }), [key]);
  return [codec.parse(values), set];
}
