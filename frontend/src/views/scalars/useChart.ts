/** Everything that one chart shows, from the URL and the server. */
import { useContext, useMemo } from "react";
import type { Figure, Zoom } from "@/charts/line/model";
import { formatNumber, plural } from "@/lib/format";
import { useSame } from "@/lib/hooks";
import { rangeOf } from "@/lib/numbers";
import { useRuns } from "@/runs/useRuns";
import { updateUrl } from "@/state/url";
import type { ChartSpec } from "./charts";
import * as settings from "./settings";
import { toTraces } from "./traces";
import { useCurves } from "./useCurves";
import { GroupingContext } from "./useGrouping";
import { useMarkers } from "./useMarkers";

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

export function useChart(chart: ChartSpec, full: boolean) {
  const zooming = useZoom(chart.id);
  const [readAs, setReadAs] = settings.useReadAs(chart.id);
  const [otherAxis, toggleOtherAxis] = settings.useListed("other_axis", chart.id);
  const { data, error, busy } = useCurves(chart, full, zooming.zoom, readAs, {
    declared: chart.xTag,
    otherAxis,
    ownRange: zooming.hasOwnZoom,
  });
  const zoom = data?.switched && !zooming.hasOwnZoom ? undefined : zooming.zoom;

  const runs = useRuns();
  const grouping = useContext(GroupingContext);
  const ownerOf = (run: string) => grouping?.groupOf(run) ?? run;
  const baseline = runs.baseline && ownerOf(runs.baseline);
  const [band] = settings.useBand();
  // Compared by value, as most changes to the runs leave this chart's names and colours, and so its picture, alone.
  const owners = useSame(
    data?.curves.map(({ owner, spread }) => {
      const color = ((spread && grouping) || runs).colorOf(owner);
      return [owner, { color, label: spread ? owner : runs.labelOf(owner) }] as const;
    }),
  );
  const traces = useMemo(
    () =>
      data
        ? toTraces(chart, data.curves, {
            owners: new Map(owners),
            baseline,
            band,
            xTag: data.xTag,
            axis: data.axis,
          })
        : [],
    [chart, data, owners, baseline, band],
  );

  const [otherScale, toggleLogY] = settings.useListed("other_scale", chart.id);
  const logY = settings.useLogY()[0] !== otherScale;
  const [logX] = settings.useLogX();
  const [ignoreOutliers] = settings.useIgnoreOutliers();
  const focus = ownerOf(settings.useFocus());
  const figure = useMemo((): Figure => {
    const { kind, label } = data?.xTag
      ? { kind: "number" as const, label: data.xTag }
      : settings.AXES[data?.axis ?? "step"];
    const byWrite = data?.axis === "write";
    const why = byWrite && data.switched && !otherAxis ? ": steps repeat or go back" : "";
    const [, worst] = rangeOf(data?.curves.map(({ smoothingError }) => smoothingError) ?? []);
    const timeless = data?.curves.filter(({ x }) => x.length && !x.some(Number.isFinite)).length;
    return {
      title: chart.title,
      traces,
      xKind: kind,
      xLabel: label,
      xTitle: byWrite || data?.switched ? label + why : undefined,
      notices: [
        ...(timeless ? [`${plural(timeless, "line")} left out: no times`] : []),
        ...(worst ? [`smoothed to within ${formatNumber(worst, 2)}`] : []),
        ...(data?.curves.some(({ approximate }) => approximate) ? ["approximate: zoom in"] : []),
      ],
      logX,
      logY,
      ignoreOutliers,
      zoom,
      focus,
    };
  }, [chart.title, traces, data, otherAxis, logX, logY, ignoreOutliers, zoom, focus]);

  return {
    ...zooming,
    zoom,
    figure,
    markers: useMarkers(chart, full, data?.curves, figure),
    busy,
    error,
    grouped: grouping !== undefined,
    curves: data?.curves ?? [],
    omittedRuns: data?.omittedRuns ?? 0,
    readAs,
    setReadAs,
    /** Whether write order, or the declared axis, stands in for steps. Undefined where the x axis is neither. */
    switched: data?.stepwise ? data.switched : undefined,
    toggleAxis() {
      if (zooming.hasOwnZoom) zooming.setZoom(undefined);
      toggleOtherAxis();
    },
    toggleLogY,
  };
}

export type ChartState = ReturnType<typeof useChart>;
