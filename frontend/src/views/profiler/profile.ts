/** What the parts of the view share: the open profile, and ways to name and reach things in it. */
import { createContext, use } from "react";
import type { Params, Path, Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { formatNumber } from "@/lib/format";
import type { Range } from "@/lib/numbers";
import type { UrlChanges } from "@/state/url";

export type Profile = Schema<"Profile">;
export type Trace = Schema<"TraceOverview">;

/** Changes when the files of the open profiles do. A training that logs beside them asks for nothing anew. */
export const Version = createContext("");

export function useProfileApi<P extends Path>(path: P, params: Params<P>, enabled = true) {
  return useApi(path, params, { enabled, live: false, version: use(Version) });
}

export function formatUs(us: number, digits = 3): string {
  const size = Math.abs(us);
  const [scale, unit] = size >= 1e6 ? [1e6, "s"] : size >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  return us ? `${formatNumber(us / scale, digits)} ${unit}` : "0";
}

export function formatShare(part: number, whole: number): string {
  const percent = whole ? (100 * part) / whole : 0;
  if (percent > 0 && percent < 0.1) return "<0.1%";
  if (percent > 99.9 && percent < 100 - 1e-9) return ">99.9%";
  return `${percent.toFixed((percent && percent < 10) || (percent > 99 && percent <= 99.9) ? 1 : 0)}%`;
}

export const rankName = ({ rank, name }: { rank: number | null; name: string }) =>
  rank === null ? name.slice(name.lastIndexOf("/") + 1) : `Rank ${rank}`;

export const toNanosecond = (us: number) => Math.round(us * 1000) / 1000;

/** The URL keys of a window on this stretch, with `margin` times its length on either side. */
export function windowOn([start, end]: Range, margin = 0.05): UrlChanges {
  const room = Math.max((end - start) * margin, (1 - (end - start)) / 2);
  return { from: toNanosecond(start - room), to: toNanosecond(end + room) };
}

export const stretchOf = ({ start_us, us }: { start_us: number; us: number }): Range => [
  start_us,
  start_us + us,
];

export const NO_MATCHES = { find: null, name: null, of: null, detail: null };
/** Keys that mean something in one trace only. */
export const NO_PLACE = { from: null, to: null, y: null, span: null, range: null, fold: null, ...NO_MATCHES };

export const GROUPINGS = { shape: "Input shape", module: "Module", source: "Source line" } as const;

export const profileOptions = (profiles: readonly Profile[]) =>
  profiles.map(({ name, traces }) => {
    const ranks = `${traces.length} ranks`;
    return { value: name, label: traces.length < 2 ? name : name === "." ? ranks : `${name} (${ranks})` };
  });
