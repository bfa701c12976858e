/** Which charts there are: one for each tag, those the user combined, and those a layout asks for. */

import type { Schema } from "@/api/client";
import { resolveTag } from "@/runs/resolveTag";

export const MAX_TAGS_IN_CHART = 40;

export interface ChartSpec {
  /** Names it in the URL: a tag, a JSON list of tags, or "layout:CATEGORY/TITLE". */
  id: string;
  title: string;
  /** One line for each, in each run. */
  tags: readonly string[];
  /** The tags that bound a band around a line. */
  bands?: readonly Schema<"LayoutBand">[];
  /** Tags that a layout's patterns match beyond the limit. */
  omitted?: number;
  /** The scalar that its writer declared as its x axis. */
  xTag?: string;
  /** In place of the selected runs. */
  runs?: readonly string[];
}

/** To the API, a derived curve is a tag: its expression after "=". */
export const derivedTag = (expression: string) => `=${expression}`;
export const titleOf = (tag: string) => tag.replace(/^=/, "");

export const tagChart = (tag: string): ChartSpec => ({ id: tag, title: titleOf(tag), tags: [tag] });

export const combinedId = (tags: readonly string[]) => (tags.length === 1 ? tags[0] : JSON.stringify(tags));

function combinedTags(id: string): string[] | undefined {
  try {
    const tags: unknown = JSON.parse(id);
    const valid = Array.isArray(tags) && tags.length > 1 && tags.every((tag) => typeof tag === "string");
    return valid ? tags.slice(0, MAX_TAGS_IN_CHART) : undefined;
  } catch {
    return undefined;
  }
}

export function layoutSections(categories: readonly Schema<"LayoutCategory">[]) {
  return categories.map(({ title, closed, charts }) => ({
    title: title || "Custom",
    closed,
    items: charts.map((chart): ChartSpec => {
      const tags = [...new Set([...chart.tags, ...chart.bands.map(({ value }) => value)])];
      return {
        id: `layout:${title}/${chart.title}`,
        title: chart.title || tags.join(", "),
        tags: tags.slice(0, MAX_TAGS_IN_CHART),
        bands: chart.bands,
        omitted: Math.max(0, tags.length - MAX_TAGS_IN_CHART),
      };
    }),
  }));
}

export function findChart(
  id: string,
  layouts: readonly ChartSpec[],
  known: readonly string[] = [],
): ChartSpec {
  const tags = combinedTags(id) ?? [id];
  const own = {
    id,
    title: tags.map(titleOf).join(", "),
    tags: tags.flatMap((tag) => resolveTag(tag, known)),
  };
  return layouts.find((chart) => chart.id === id) ?? own;
}

const BOOKKEEPING =
  /^system\/|(^|\/)epochs?$|(^|[^a-z])(lr(?![a-z])|learning.?rate|runtime|per.second|throughput|sps$|fps$|flos|global.step|total.timesteps)/i;

/** Counters, learning rates, throughput and the machine's load come after what a training achieved. */
export const byImportance = (tags: readonly string[]) =>
  tags.toSorted((a, b) => Number(BOOKKEEPING.test(a)) - Number(BOOKKEEPING.test(b)));
