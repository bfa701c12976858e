/** Sort runs into groups, by their hyperparameters and by a regex on their names. */
import { formatNumber } from "@/lib/format";
import { compareNames } from "@/lib/names";
import { parseRegex, type Regex } from "@/lib/regex";
import type { Run } from "@/runs/useRuns";

export type Named = Pick<Run, "name" | "label" | "folders" | "hparams">;

export interface Groups {
  /** Sorted. */
  names: string[];
  /** Each run's group. */
  of: Map<string, string>;
}

export const UNMATCHED = "(no match)";

/** What the capture groups hold, or with none, the whole match. */
function captured(regex: Regex, name: string): string {
  const match = regex(name);
  const parts = match && match.length > 1 ? match.slice(1) : [match?.[0]];
  return parts.filter(Boolean).join(", ");
}

function setting(hparams: Run["hparams"], key: string): string {
  if (!Object.hasOwn(hparams, key)) return `no ${key}`;
  const value = hparams[key];
  // Seven digits, so that a rate stored in single precision joins the same one stored in double.
  return `${key}=${typeof value === "number" && !Number.isInteger(value) ? formatNumber(value, 7) : value}`;
}

/** Undefined when there is nothing to group by. */
export function groupRuns(
  runs: ReadonlyMap<string, Named>,
  keys: readonly string[],
  pattern: string,
): Groups | undefined {
  const regex = pattern ? parseRegex(pattern) : undefined;
  if (!regex && !keys.length) return undefined;
  const of = new Map<string, string>();
  for (const { name, label, folders, hparams } of runs.values()) {
    const match =
      regex && ([name, ...folders, label].map((each) => captured(regex, each)).find(Boolean) ?? UNMATCHED);
    of.set(name, [...(match ? [match] : []), ...keys.map((key) => setting(hparams, key))].join(", "));
  }
  return { names: [...new Set(of.values())].sort(compareNames), of };
}

/** Each hyperparameter with its number of values. Those that differ come first. */
export function hparamChoices(runs: readonly Named[]): [key: string, values: number][] {
  const values = new Map<string, Set<string>>();
  for (const { hparams } of runs) {
    for (const key of Object.keys(hparams))
      values.set(key, (values.get(key) ?? new Set<string>()).add(setting(hparams, key)));
  }
  return Array.from(values, ([key, { size }]): [string, number] => [key, size]).sort(
    (a, b) => Number(a[1] === 1) - Number(b[1] === 1) || compareNames(a[0], b[0]),
  );
}
