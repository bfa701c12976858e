/** Which charts the view has, and in what order. */
import { useCallback, useMemo } from "react";
import { useApi } from "@/api/useApi";
import { useSame } from "@/lib/hooks";
import { matcher } from "@/lib/names";
import { type Tags, useTagSearch } from "@/runs/tags";
import { useRuns } from "@/runs/useRuns";
import { Switch } from "@/ui";
import {
  byImportance,
  type ChartSpec,
  combinedId,
  derivedTag,
  findChart,
  layoutSections,
  tagChart,
} from "./charts";
import { useDerived, useOpenChart, usePaired, usePins } from "./settings";

function useLayouts() {
  const { all, param } = useRuns();
  const enabled = useMemo(() => all.some(({ kinds }) => kinds.includes("layout")), [all]);
  const { data } = useApi("/layouts", { run: param }, { enabled });
  return useMemo(() => layoutSections((enabled && data?.categories) || []), [enabled, data]);
}

function PairSwitch() {
  const [paired, setPaired] = usePaired();
  return <Switch label="Both losses in one chart" checked={paired} onChange={setPaired} />;
}

export function useSections(tags: Tags) {
  const [[search], [pins], [open], [derived], [paired]] = [
    useTagSearch(),
    usePins(),
    useOpenChart(),
    useDerived(),
    usePaired(),
  ];
  const layouts = useLayouts();
  const [known, matching] = [useSame(tags.all), useSame(tags.matching)];
  const { data, error } = useApi("/table/columns", { run: useRuns().param });
  const shown = (...names: (string | null | undefined)[]) =>
    [...new Set(names)].flatMap((tag) => (tag && matching.includes(tag) ? tag : []));
  const losses = useSame(shown(data?.training_loss, data?.validation_loss));
  const results = useSame(shown(...losses, data?.main?.replace(/^\w+:/, "")));

  const axes = useSame(useApi("/sources/axes", { run: useRuns().param }).data?.axes);
  const withAxis = useCallback(
    (chart: ChartSpec): ChartSpec => {
      const [xTag, ...others] = new Set(
        chart.tags.map((tag) => (axes && Object.hasOwn(axes, tag) ? axes[tag] : undefined)),
      );
      return xTag && !others.length ? { ...chart, xTag } : chart;
    },
    [axes],
  );
  const custom = useMemo(() => layouts.flatMap(({ items }) => items), [layouts]);
  const opened = useMemo(
    () => open && withAxis(findChart(open, custom, known)),
    [open, custom, known, withAxis],
  );
  const charts = useMemo(
    () =>
      byImportance(matching.filter((tag) => !results.includes(tag)))
        .map(tagChart)
        .map(withAxis),
    [matching, results, withAxis],
  );
  const leading = useMemo(() => {
    const matches = matcher(search);
    const find = (id: string) => withAxis(findChart(id, custom, known));
    const found = (items: readonly ChartSpec[]) =>
      items.filter((chart) => [chart.title, ...chart.tags].some(matches));
    const isPair = losses.length === 2;
    return [
      { title: "Pinned", items: [...new Set(pins)].map(find) },
      { title: "Derived", items: [...new Set(derived)].map(derivedTag).map(tagChart) },
      {
        title: "Results",
        items: (isPair && paired ? [combinedId(losses), ...results.slice(2)] : results).map(find),
        wide: true,
        action: isPair && <PairSwitch />,
      },
      ...layouts.map((section) => ({ ...section, items: found(section.items) })),
    ];
  }, [pins, derived, losses, results, paired, custom, layouts, known, search, withAxis]);

  // Until the losses are known, the charts would be laid out only to move again.
  return { ready: Boolean(data ?? error), leading, charts, opened };
}
