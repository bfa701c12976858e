/** The view's state in the URL. */

import type { Zoom } from "@/charts/line/model";
import type { AxisKind } from "@/charts/ticks";
import { toggled } from "@/lib/lists";
import type { Range } from "@/lib/numbers";
import {
  type Codec,
  currentQuery,
  flag,
  list,
  number,
  oneOf,
  text,
  updateUrl,
  useUrlState,
} from "@/state/url";
import { formatRange, parseRange, readZoom, withZoom } from "./zoomKeys";

export const MAX_SMOOTHING = 0.999;

export const AXES = {
  step: { kind: "step", label: "Step" },
  relative: { kind: "duration", label: "Relative time" },
  wall_time: { kind: "time", label: "Wall clock" },
} as const satisfies Record<string, { kind: AxisKind; label: string }>;

export type Axis = keyof typeof AXES;

export const useSmoothing = () => useUrlState("smooth", number(0.6, 0, MAX_SMOOTHING));
export const useLogY = () => useUrlState("log", flag());
export const useLogX = () => useUrlState("log_x", flag());
export const useIgnoreOutliers = () => useUrlState("ignore_outliers", flag());
export const useShowFindings = () => useUrlState("markers", flag(true));
export const useDrawAll = () => useUrlState("draw_all", flag());
export const useCardSize = () => useUrlState("size", oneOf("medium", "small", "large"));
export const useBand = () => useUrlState("band", oneOf("deviation", "range"));
export const useGroupHparams = () => useUrlState("group", list());
export const useGroupRegex = () => useUrlState("group_regex", text());
export const usePins = () => useUrlState("pin", list());
export const useOpenChart = () => useUrlState("open", text());
export const useFocus = () => useUrlState("focus", text());

/** `tag` is set when another scalar is the x axis. */
export function useXAxis(): { axis: Axis; tag: string } {
  const [axis] = useUrlState("x", oneOf("step", "relative", "wall_time"));
  const [tag] = useUrlState("x_tag", text());
  return { axis: tag ? "step" : axis, tag };
}

/** A zoom means nothing on another axis. */
export function setXAxis(axis: Axis, tag?: string): void {
  updateUrl({ x: axis === "step" ? null : axis, x_tag: tag, zoom: null, range: null });
}

/** Whether a chart is listed under a key, such as the pinned ones. */
export function useListed(key: string, id: string): [boolean, () => void] {
  const [ids, setIds] = useUrlState(key, list());
  const listed = ids.includes(id);
  return [listed, () => setIds(toggled(ids, id))];
}

const RANGE: Codec<Range | undefined> = {
  parse: ([value]) => parseRange(value),
  format: (range) => (range ? [formatRange(range)] : []),
};

/** The part of the x axis shown by every chart that has no zoom of its own. */
export const useSharedRange = () => useUrlState("range", RANGE);

export const useOwnZoom = (id: string) =>
  useUrlState<Zoom | undefined>("zoom", {
    parse: (entries) => readZoom(entries, id),
    format: (zoom) => withZoom(currentQuery().getAll("zoom"), id, zoom),
  });
