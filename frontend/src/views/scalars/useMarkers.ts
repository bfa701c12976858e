/** Place the findings on a chart. */
import { useContext, useMemo } from "react";
import type { Figure, Marker } from "@/charts/line/model";
import { nearestIndex } from "@/charts/line/reading";
import { useRuns } from "@/runs/useRuns";
import { optionalNumber, updateUrl, useUrlState } from "@/state/url";
import { useFindings } from "../findings/useFindings";
import type { ChartSpec } from "./charts";
import type { Curve } from "./curves";
import { findingParams } from "./links";
import { useFocus, useShowFindings } from "./settings";
import { GroupingContext } from "./useGrouping";

/** In a larger crowd, only the run in focus has markers: more would hide the lines. */
const MAX_MARKED_RUNS = 100;

/** Where a step lies on the chart's x axis. A group has steps only on the step axis. */
function positionOf(step: number, { x, points }: Curve, { xKind }: Figure): number | undefined {
  if (xKind === "step") return step;
  const steps = points?.steps ?? [];
  return step >= steps[0] && step <= steps[steps.length - 1] ? x[nearestIndex(steps, step)] : undefined;
}

export function useMarkers(chart: ChartSpec, curves: readonly Curve[] | undefined, figure: Figure): Marker[] {
  const [shown] = useShowFindings();
  const { isSelected, selected, param } = useRuns();
  const grouping = useContext(GroupingContext);
  const [focus] = useFocus();
  const examined = selected.length <= MAX_MARKED_RUNS ? param : [focus].filter(isSelected);
  const findings = useFindings(shown ? examined : []).data?.findings;
  const [at] = useUrlState("at", optionalNumber());
  return useMemo(() => {
    const own =
      (shown && findings?.filter(({ run, tag }) => chart.tags.includes(tag) && isSelected(run))) || [];
    if (!own.length || !curves) return [];
    const byName = new Map(curves.map((curve) => [`${curve.owner}\0${curve.tag}`, curve]));
    const byValues = new Map(figure.traces.map((trace) => [trace.y, trace]));
    return own.flatMap((finding) => {
      const { run, tag, step, message } = finding;
      const curve = byName.get(`${grouping?.groupOf(run) ?? run}\0${tag}`);
      const [trace, x] = curve ? [byValues.get(curve.y), positionOf(step, curve, figure)] : [];
      if (!trace || x === undefined) return [];
      const onClick = () =>
        updateUrl({ ...findingParams(finding), open: chart.id, zoom: null, x: null, x_tag: null });
      return { trace, x, text: `${run}: ${message}`, active: run === focus && step === at, onClick };
    });
  }, [shown, findings, chart, curves, figure, grouping, isSelected, focus, at]);
}
