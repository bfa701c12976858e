/** Place the findings and the resumes on a chart. */
import { useContext, useMemo } from "react";
import type { Figure, Marker } from "@/charts/line/model";
import { nearestIndex } from "@/charts/line/reading";
import { formatCount, plural } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { optionalNumber, updateUrl, useUrlState } from "@/state/url";
import { useFindings } from "../findings/useFindings";
import type { ChartSpec } from "./charts";
import type { Curve } from "./curves";
import { findingParams } from "./links";
import { AXES, useFocus, useShowFindings } from "./settings";
import { useChartRuns } from "./useCurves";
import { GroupingContext } from "./useGrouping";

/** In a larger crowd, only the run in focus has markers: more would hide the lines. */
const MAX_MARKED_RUNS = 100;

/** Several writes may share a finding's step. It is about the worst of them: not finite, or else highest. */
export function locate(
  step: number,
  curves: readonly Curve[],
  stepwise: boolean,
): { curve: Curve; x: number } | undefined {
  const written = curves.flatMap((curve) =>
    (curve.points?.steps ?? []).flatMap((each, index) => {
      const value = (curve.raw ?? curve.y)[index];
      return each === step
        ? { curve, x: curve.x[index], height: Number.isFinite(value) ? value : Number.MAX_VALUE }
        : [];
    }),
  );
  if (written.length) return written.sort((a, b) => b.height - a.height)[0];
  const curve = curves.find(
    ({ points }) => points && points.steps[0] <= step && step <= points.steps[points.steps.length - 1],
  );
  // A group has steps only on the step axis.
  if (stepwise) return curves.length ? { curve: curve ?? curves[0], x: step } : undefined;
  return curve && { curve, x: curve.x[nearestIndex(curve.points?.steps ?? [], step)] };
}

/** Its own resumes, and its first point in each folder that the training went on in with no step going back. */
function resumesOf({ x, points, resumes = [] }: Curve, folderStarts: readonly number[]) {
  const steps = points?.steps ?? [];
  const seamless = folderStarts.flatMap((step) => {
    const index = steps.findIndex((each) => each >= step);
    return index > 0 && !resumes.some((each) => each.step > steps[index - 1] && each.step <= steps[index])
      ? { x: x[index], step, replaced: 0 }
      : [];
  });
  return [...resumes, ...seamless];
}

export function useMarkers(
  chart: ChartSpec,
  full: boolean,
  curves: readonly Curve[] | undefined,
  figure: Figure,
): Marker[] {
  const [shown] = useShowFindings();
  const { labelOf, byName } = useRuns();
  const { selected, param } = useChartRuns(chart, full);
  const grouping = useContext(GroupingContext);
  const focus = useFocus();
  const few = selected.length <= MAX_MARKED_RUNS;
  const examined = few ? param : selected.filter((run) => run === focus);
  const findings = useFindings(shown ? examined : []).data?.findings;
  const [at] = useUrlState("at", optionalNumber());
  return useMemo(() => {
    if (!curves) return [];
    const byValues = new Map(figure.traces.map((trace) => [trace.y, trace]));
    const own =
      (shown && findings?.filter(({ run, tag }) => chart.tags.includes(tag) && selected.includes(run))) || [];
    const found = own.flatMap((finding): Marker | [] => {
      const { run, tag, step, message } = finding;
      if (finding.kind === "slowdown" || finding.replaced) return []; // Neither is a point of this curve.
      const owner = grouping?.groupOf(run) ?? run;
      const lines = curves.filter(
        (curve) =>
          curve.owner === owner &&
          curve.tag === tag &&
          (!finding.line || !curve.line || curve.line.line === finding.line),
      );
      const place = locate(step, lines, figure.xLabel === AXES.step.label);
      const trace = place && byValues.get(place.curve.y);
      if (!trace) return [];
      const onClick = () =>
        updateUrl({ ...findingParams(finding), open: chart.id, zoom: null, x: null, x_tag: null });
      const text = `${labelOf(run)}: ${message}`;
      return { kind: "finding", trace, x: place.x, text, active: run === focus && step === at, onClick };
    });
    const resumed = curves.flatMap((curve) => {
      const { owner, y } = curve;
      const trace = byValues.get(y);
      if (!trace || !(few || owner === focus)) return [];
      return resumesOf(curve, byName.get(owner)?.resumes ?? [])
        .filter(({ x }) => Number.isFinite(x))
        .map(({ x, step, replaced }): Marker => {
          const text = `${trace.label} resumed at step ${formatCount(step)}${replaced ? `, replacing ${plural(replaced, "point")}` : ""}`;
          return { kind: "resume", trace, x, text };
        });
    });
    return [...found, ...resumed];
  }, [shown, findings, chart, curves, figure, grouping, selected, few, labelOf, byName, focus, at]);
}
