/** Where the user is in a graph: what is open, shown and selected. */
import { currentQuery, type UrlChanges, updateUrl, useSearch } from "@/state/url";

export const SWITCHES = ["weights", "plumbing", "sizes", "gradients", "optimizer"] as const;
const TRACES = ["upstream", "downstream", "both"] as const;

export interface Place {
  /** The group that fills the picture, or "" for the whole graph. */
  root: string;
  /** Ids of open groups. "auto" opens down to the model's layers, and "all" as much as fits. */
  open: readonly string[];
  show: readonly (typeof SWITCHES)[number][];
  fold: boolean;
  /** The selection is a node's name or a group's id. */
  node?: string;
  group?: string;
  trace?: (typeof TRACES)[number];
}

export type Move = (changes: Partial<Place>) => void;

export const START: Place = { root: "", open: ["auto"], show: [], fold: true };
/** The part of a place that means nothing in another graph. */
export const RESET: Partial<Place> = { root: "", open: START.open, node: undefined, group: undefined };

/** These apply to every graph on the page, so they take no prefix. */
const COMMON = ["show", "fold"];
const keyOf = (name: string, prefix: string) => (COMMON.includes(name) ? name : prefix + name);

function parsePlace(query: URLSearchParams, prefix = ""): Place {
  const get = (name: keyof Place) => query.get(keyOf(name, prefix)) ?? undefined;
  return {
    root: get("root") ?? "",
    open: get("open")?.split(",") ?? START.open,
    show: SWITCHES.filter((name) => get("show")?.split(",").includes(name)),
    fold: get("fold") !== "0",
    node: get("node"),
    group: get("group"),
    trace: TRACES.find((direction) => direction === get("trace")),
  };
}

export function formatPlace(changes: Partial<Place>, prefix = ""): UrlChanges {
  const spell = (value: unknown) => (typeof value === "boolean" ? `${Number(value)}` : value?.toString());
  return Object.fromEntries(
    Object.entries(changes).map(([name, value]) => [
      keyOf(name, prefix),
      spell(value) === spell(START[name as keyof Place]) ? null : spell(value),
    ]),
  );
}

/**
 * A page with several graphs gives each its own prefix. Each move also writes `context`, the choice of graphs,
 * so that a link stays right when the default choice changes.
 */
export function useUrlPlace(prefix: string, context: UrlChanges) {
  useSearch();
  const move = (changes: Partial<Place>, replace = false) =>
    updateUrl({ ...context, ...formatPlace(changes, prefix) }, { replace });
  return [parsePlace(currentQuery(), prefix), move] as const;
}
