/** The runs, their selection and their colours, as every view sees them. */

import { createContext, useContext } from "react";
import type { Answer } from "@/api/client";
import { matcher, type NamePart } from "@/lib/names";

/** What the page calls a run is a training, which may join several of the folders that `/runs` lists. */
export type Run = Answer<"/trainings">["trainings"][number];

export interface Runs {
  /** False until the server has answered once. */
  ready: boolean;
  /** Every run, hidden ones too, sorted by label. */
  all: readonly Run[];
  byName: ReadonlyMap<string, Run>;
  /** The name of the training that a name stands for. A link may hold that of one of its folders. */
  resolve(name: string): string;
  labelOf(name: string): string;
  /** The label, split for `Name`. */
  partsOf(name: string): NamePart[];
  /** The run that the others are measured against. */
  baseline: string | undefined;
  toggleBaseline(name: string): void;
  /** The runs in the sidebar: not hidden, and matching its filter. */
  listed: readonly Run[];
  /** Names of the listed runs that are ticked: the ones to show. */
  selected: readonly string[];
  isSelected(name: string): boolean;
  /** `selected` as the API's `run` parameter: undefined when that is every run. */
  param: readonly string[] | undefined;
  /** A "#rrggbb" colour. */
  colorOf(name: string): string;
  /** Null restores a run's own colour. */
  setColors(colors: ReadonlyMap<string, string | null>): void;
  /** Show exactly these runs. Clears the sidebar's filter if it would hide one of them. */
  select(names: Iterable<string>): void;
  /** Show every listed run, and those that start later. */
  selectAll(): void;
  toggle(name: string): void;
}

export const RunsContext = createContext<Runs | null>(null);

export function useRuns(): Runs {
  const runs = useContext(RunsContext);
  if (!runs) throw new Error("useRuns needs a RunsProvider.");
  return runs;
}

/** The run list's filter looks at the label, and at the name of each folder. */
export function runMatcher(pattern: string): (run: Run) => boolean {
  const matches = matcher(pattern);
  return ({ label, name, folders }) => [label, name, ...folders].some(matches);
}
