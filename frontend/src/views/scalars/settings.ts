/** The view's state in the URL. */

import type { Zoom } from "@/charts/line/model";
import type { AxisKind } from "@/charts/ticks";
import { toggled } from "@/lib/lists";
import type { Range } from "@/lib/numbers";
import { useRuns } from "@/runs/useRuns";
import {
  type Codec,
  currentQuery,
  flag,
  list,
  oneOf,
  optionalNumber,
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
  write: { kind: "step", label: "Write order" },
} as const satisfies Record<string, { kind: AxisKind; label: string }>;

export type Axis = keyof typeof AXES;

/** Null until the user sets it: long curves then get `AUTO_SMOOTHING`, and short ones none. */
export const useSmoothing = () => useUrlState("smooth", optionalNumber(0, MAX_SMOOTHING));
export const usePaired = () => useUrlState("pair", flag());
/** The expressions of derived curves. */
export const useDerived = () => useUrlState("curve", list());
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

/** A run or a group to emphasise, or "". */
export const useFocus = () => useRuns().resolve(useUrlState("focus", text())[0]);

/** `tag` is set when another scalar is the x axis. */
export function useXAxis(): { axis: Axis; tag: string } {
  const [axis] = useUrlState("x", oneOf("step", "relative", "wall_time", "write"));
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

/** The ways to read steps that go back. */
export const READINGS = {
  auto: "Work out what they mean",
  resumes: "Each is a resume",
  files: "A line for each file",
  writes: "Every write",
};

export type ReadAs = keyof typeof READINGS;

const READING_KEYS = { resumes: "as_resumes", files: "by_file", writes: "all_writes" } as const;

/** Each way but the first has a key that lists its charts. */
export function useReadAs(id: string): [ReadAs, (readAs: ReadAs) => void] {
  const [resumes] = useListed(READING_KEYS.resumes, id);
  const [files] = useListed(READING_KEYS.files, id);
  const [writes] = useListed(READING_KEYS.writes, id);
  const others = (key: string) => toggled(currentQuery().getAll(key), id, false);
  const set = (readAs: ReadAs) =>
    updateUrl({
      ...Object.fromEntries(
        Object.entries(READING_KEYS).map(([way, key]) => [key, toggled(others(key), id, way === readAs)]),
      ),
      other_axis: others("other_axis"),
    });
  return [writes ? "writes" : files ? "files" : resumes ? "resumes" : "auto", set];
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
