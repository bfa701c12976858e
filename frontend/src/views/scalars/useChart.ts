/** Everything that one chart shows, from the URL and the server. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useContext, useMemo } from "react";
import type { Figure, Zoom } from "@/charts/line/model";
import { useDebounced, useSame } from "@/lib/hooks";
import { useRuns } from "@/runs/useRuns";
import { updateUrl } from "@/state/url";
import type { ChartSpec } from "./charts";
import { type CurveRequest, fetchCurves } from "./curves";
import * as settings from "./settings";
import { toTraces } from "./traces";
import { GroupingContext } from "./useGrouping";
import { useMarkers } from "./useMarkers";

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

function useZoom(id: string) {
  const [own, setOwn] = settings.useOwnZoom(id);
  const [shared, setShared] = settings.useSharedRange();
  return {
    zoom: useSame(own ?? (shared && { x: shared })),
    hasOwnZoom: own !== undefined,
    setZoom: (zoom: Zoom | undefined) => (zoom || own ? setOwn(zoom) : setShared(undefined)),
    shareZoom: () => updateUrl({ range: own?.x.join(":"), zoom: null }),
  };
}

function useCurves(chart: ChartSpec, zoom: Zoom | undefined, allWrites: boolean, full: boolean) {
  const { param, selected, ready } = useRuns();
  const grouping = useContext(GroupingContext);
  const { axis, tag: xTag } = settings.useXAxis();
  const [smoothing] = settings.useSmoothing();
  const [drawAll] = settings.useDrawAll();
  const [focus] = settings.useFocus();
  const crowded = !drawAll && !grouping && selected.length > MAX_RUNS_DRAWN;
  const bounds = chart.bands?.flatMap(({ lower, upper }) => [lower, upper]) ?? [];
  const wanted = useSame({
    x: axis,
    x_tag: xTag || undefined,
    x_min: zoom?.x[0],
    x_max: zoom?.x[1],
    smoothing,
  });
  const settled = useDebounced(wanted, 80);
  const params: CurveRequest = {
    ...settled,
    ...DETAIL[full ? "full" : "card"],
    tag: [...chart.tags, ...bounds],
    run: grouping ? selected : param,
    group: grouping?.group,
    all_writes: allWrites,
    ...(crowded && { max_runs: MAX_RUNS_DRAWN, keep_run: focus || undefined }),
  };
  const enabled = ready && chart.tags.length > 0 && params.run?.length !== 0;
  const query = useQuery({
    queryKey: ["curves", params],
    queryFn: ({ signal }) => fetchCurves(params, !full && selected.length >= HEAVY_RUNS, signal),
    enabled,
    placeholderData: enabled ? keepPreviousData : undefined,
    gcTime: KEEP_MS,
  });
  const waiting = enabled && (query.isPending || query.isPlaceholderData || settled !== wanted);
  return { data: query.data, error: query.error, busy: waiting || !ready };
}

export function useChart(chart: ChartSpec, full: boolean) {
  const zooming = useZoom(chart.id);
  const { zoom } = zooming;
  const [allWrites, toggleAllWrites] = settings.useListed("all_writes", chart.id);
  const { data, error, busy } = useCurves(chart, zoom, allWrites, full);

  const runs = useRuns();
  const grouping = useContext(GroupingContext);
  const [band] = settings.useBand();
  // Compared by value, as most changes to the selection leave this chart's colours, and so its picture, alone.
  const colors = useSame(
    data?.curves.map(({ owner, spread }) => [owner, ((spread && grouping) || runs).colorOf(owner)] as const),
  );
  const traces = useMemo(() => {
    if (!data) return [];
    const byOwner = new Map(colors);
    const colorOf = (owner: string) => byOwner.get(owner) ?? "";
    return toTraces(chart, data.curves, { colorOf, band, xTag: data.xTag, axis: data.axis });
  }, [chart, data, colors, band]);

  const [otherScale, toggleLogY] = settings.useListed("other_scale", chart.id);
  const logY = settings.useLogY()[0] !== otherScale;
  const [logX] = settings.useLogX();
  const [ignoreOutliers] = settings.useIgnoreOutliers();
  const [focused] = settings.useFocus();
  const focus = grouping?.groupOf(focused) ?? focused;
  const { kind, label } = data?.xTag
    ? { kind: "number" as const, label: data.xTag }
    : settings.AXES[data?.axis ?? "step"];
  const figure = useMemo(
    (): Figure => ({
      title: chart.title,
      traces,
      xKind: kind,
      xLabel: label,
      logX,
      logY,
      ignoreOutliers,
      zoom,
      focus,
    }),
    [chart.title, traces, kind, label, logX, logY, ignoreOutliers, zoom, focus],
  );

  return {
    ...zooming,
    figure,
    markers: useMarkers(chart, data?.curves, figure),
    busy,
    error,
    grouped: grouping !== undefined,
    replaced: data?.curves.reduce((sum, curve) => sum + curve.replaced, 0) ?? 0,
    omittedRuns: data?.omittedRuns ?? 0,
    allWrites,
    toggleAllWrites,
    toggleLogY,
  };
}

export type ChartState = ReturnType<typeof useChart>;
