/** Ask for the curves of one chart. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useContext, useRef } from "react";
import { useApi } from "@/api/useApi";
import type { Zoom } from "@/charts/line/model";
import { useDebounced, useSame } from "@/lib/hooks";
import { resolveTag } from "@/runs/resolveTag";
import { useRuns } from "@/runs/useRuns";
import type { ChartSpec } from "./charts";
import { type Choices, type CurveRequest, fetchCurves } from "./curves";
import * as settings from "./settings";
import { GroupingContext } from "./useGrouping";

/** Four points for each pixel column draw a series exactly. A crowd of series shares a total. */
const DETAIL = {
  card: { max_points: 1600, max_total: 24_000 },
  full: { max_points: 6000, max_total: 120_000 },
};
/** More lines than this are a blur that takes seconds to fetch, so the rest wait until they are asked for. */
export const MAX_RUNS_DRAWN = 500;
/** From here on, the charts of the grid are fetched one by one. A full-screen chart waits for none of them. */
const HEAVY_RUNS = 20;
/** Answers are large, and every zoom and smoothing has its own. */
const KEEP_MS = 20_000;

/** A finding's chart also draws the run that the finding is about, though that is not selected or is hidden. */
export function useChartRuns(
  chart: ChartSpec,
  full: boolean,
): Pick<ReturnType<typeof useRuns>, "selected" | "param"> {
  const { selected, param, byName, isSelected } = useRuns();
  const focus = settings.useFocus();
  const own = useSame(
    chart.runs ?? (full && byName.has(focus) && !isSelected(focus) ? [...selected, focus] : undefined),
  );
  return own ? { selected: own, param: own } : { selected, param };
}

/** Where a link's x axis stands for both of Keras's halves, a chart takes its own. */
function useResolved(xTag: string, chart: ChartSpec, run: readonly string[] | undefined): string {
  const known = useApi("/tags", { run }, { enabled: xTag !== "" }).data?.tags;
  if (!xTag || !known) return xTag;
  const halves = resolveTag(
    xTag,
    known.map(({ tag }) => tag),
  );
  return halves.find((half) => half.split("/")[0] === chart.tags[0]?.split("/")[0]) ?? halves[0];
}

export function useCurves(
  chart: ChartSpec,
  full: boolean,
  zoom: Zoom | undefined,
  readAs: settings.ReadAs,
  choices: Choices,
) {
  const { ready, baseline } = useRuns();
  const { param, selected } = useChartRuns(chart, full);
  const grouping = useContext(GroupingContext);
  const { axis, tag } = settings.useXAxis();
  const xTag = useResolved(tag, chart, param);
  const [smoothing] = settings.useSmoothing();
  const [drawAll] = settings.useDrawAll();
  const focus = settings.useFocus();
  const crowded = !drawAll && !grouping && selected.length > MAX_RUNS_DRAWN;
  const bounds = chart.bands?.flatMap(({ lower, upper }) => [lower, upper]) ?? [];
  const wanted = useSame({
    x: axis,
    x_tag: xTag || undefined,
    x_min: zoom?.x[0],
    x_max: zoom?.x[1],
    smoothing,
    choices,
  });
  const settled = useDebounced(wanted, 80);
  const { choices: settledChoices, ...window } = settled;
  const params: CurveRequest = {
    ...window,
    ...DETAIL[full ? "full" : "card"],
    tag: [...chart.tags, ...bounds],
    run: grouping ? selected : param,
    group: grouping && selected.map((run) => grouping.groupOf(run) ?? ""),
    read_as: readAs,
    ...(crowded && { max_runs: MAX_RUNS_DRAWN, keep_run: focus || baseline }),
  };
  const enabled = ready && chart.tags.length > 0 && selected.length > 0;
  const switched = useRef(false);
  const query = useQuery({
    queryKey: ["curves", params, settledChoices],
    queryFn: ({ signal }) =>
      fetchCurves(params, settledChoices, switched.current, !full && selected.length >= HEAVY_RUNS, signal),
    enabled,
    placeholderData: enabled ? keepPreviousData : undefined,
    gcTime: KEEP_MS,
  });
  switched.current = query.data?.switched ?? false;
  const waiting = enabled && (query.isPending || query.isPlaceholderData || settled !== wanted);
  return { data: query.data, error: query.error, busy: waiting || !ready };
}
