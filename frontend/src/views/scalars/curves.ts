/** Fetch a chart's curves, whichever route serves them. */
import { type Answer, type Params, request } from "@/api/client";
import { queue } from "@/lib/queue";
import type { Axis } from "./settings";

export const AUTO_SMOOTHING = 0.6;
/** That average lags by a point and a half, which would bend a curve with fewer points than this. */
export const MIN_SMOOTHED_POINTS = 100;

/** Requests wait here, so that a chart which scrolls away can drop its own. Heavy ones only slow each other. */
const QUEUES = { light: queue(4), heavy: queue(1) };
/** In a crowd, a few lines that steps cannot order do not take the step axis from all the others. */
const MIN_UNORDERED_SHARE = 0.1;

/** With `group`, which names each run's, the curves are those of groups. No `smoothing` is the automatic one. */
export type CurveRequest = Params<"/scalars"> & { x: Axis; x_tag?: string; group?: readonly string[] };

type Series = Answer<"/scalars">["series"][number];
type Spread = Record<"mean" | "std" | "min" | "max", number[]>;

export interface Curve {
  /** A run or a group. */
  owner: string;
  tag: string;
  /** Which of the tag's lines it is, where there are several. */
  line?: Pick<Series, "line" | "job" | "rank">;
  x: number[];
  y: number[];
  raw?: number[];
  replaced: number;
  /** Its steps do not order it. */
  unordered?: boolean;
  smoothingError?: number;
  /** Its runs were reduced before they were averaged. */
  approximate?: boolean;
  resumes?: { x: number; step: number; replaced: number }[];
  points?: { steps: number[]; wallTimes: number[]; began: number };
  /** The band follows `drawn`, which may be smoothed. The tooltip quotes `logged`. */
  spread?: { drawn: Spread; logged: Spread; count: number[] };
}

const numbers = (values: readonly (number | string)[]) => values.map(Number);
const isSmoothed = ({ smoothing }: CurveRequest, points: number) =>
  smoothing == null ? points >= MIN_SMOOTHED_POINTS : smoothing > 0;

async function fetchGroups(params: CurveRequest, signal: AbortSignal) {
  const { run, group = [], smoothing, ...rest } = params;
  const asked = { ...rest, run: run ?? [], group, smoothing: smoothing ?? AUTO_SMOOTHING };
  const { series } = await request("/scalars/groups", asked, signal);
  const curves = series.map((each): Curve => {
    const [logged, smoothed] = [each.raw ?? each, each].map(({ mean, std, min, max }) => ({
      mean: numbers(mean),
      std: numbers(std),
      min: numbers(min),
      max: numbers(max),
    }));
    const drawn = isSmoothed(params, each.points) ? smoothed : logged;
    return {
      owner: each.group,
      tag: each.tag,
      x: numbers(each.x),
      y: drawn.mean,
      raw: drawn === logged ? undefined : logged.mean,
      replaced: each.replaced,
      approximate: each.approximate,
      unordered: each.order === "write",
      spread: { drawn, logged, count: each.count },
    };
  });
  return { curves, omittedRuns: 0 };
}

async function fetchRuns(params: CurveRequest, signal: AbortSignal) {
  const { x_tag, x: axis } = params;
  // Every write is one line, whose `replaced` then counts what would have been set aside.
  const asked = {
    ...params,
    all_lines: params.read_as !== "writes",
    smoothing: params.smoothing ?? AUTO_SMOOTHING,
  };
  const { series, omitted_runs } = await (x_tag
    ? request("/scalars/against", { ...asked, x_tag }, signal)
    : request("/scalars", asked, signal));
  const curves = series.map((each): Curve => {
    const { steps, line, job, rank } = each;
    const [wallTimes, values] = [numbers(each.wall_times), numbers(each.values)];
    const began = Number(each.first_wall_time);
    const place = (step: number, time: number, position = 0) =>
      // A wall time of 0 is none, as in a CSV file.
      ({ step, wall_time: time || Number.NaN, relative: time ? time - began : Number.NaN, write: position })[
        axis
      ];
    const x =
      "x" in each
        ? numbers(each.x)
        : steps.map((step, at) => place(step, wallTimes[at], each.positions?.[at]));
    return {
      owner: each.run,
      tag: each.tag,
      line: line ? { line, job, rank } : undefined,
      x,
      ...(each.smoothed && isSmoothed(params, each.count)
        ? { y: numbers(each.smoothed), raw: values }
        : { y: values }),
      replaced: each.replaced,
      unordered: each.order === "write",
      smoothingError: Number(each.smoothing_error),
      resumes: each.resumes.map(({ step, wall_time, position, replaced }) => ({
        x: x_tag ? x[steps.findIndex((other) => other >= step)] : place(step, Number(wall_time), position),
        step,
        replaced,
      })),
      points: { steps, wallTimes, began },
    };
  });
  return { curves, omittedRuns: omitted_runs };
}

/** Points that a resume replaced are best seen at their steps, beside those that replaced them. */
export function needsWriteOrder(curves: readonly Curve[], allWrites: boolean): boolean {
  const unordered = curves.filter((curve) => curve.unordered && !(allWrites && curve.replaced));
  return unordered.length > 0 && unordered.length >= MIN_UNORDERED_SHARE * curves.length;
}

export interface Choices {
  /** The scalar that the writer declared as the x axis. */
  declared?: string;
  /** The user overruled the choice between steps and that, or write order. */
  otherAxis: boolean;
  /** The range is the chart's own, so it holds on either of those. One that all charts share is in steps. */
  ownRange: boolean;
}

/**
 * A declared axis takes the place of steps, and so does write order where steps cannot order the curves (`byWrite` is a first guess).
 * The answer names its axis, as it stays on show while one for another axis loads.
 */
export async function fetchCurves(
  params: CurveRequest,
  choices: Choices,
  byWrite: boolean,
  heavy: boolean,
  signal: AbortSignal,
) {
  const stepwise = params.x === "step" && !params.x_tag;
  async function fetchAlong(switched: boolean) {
    const range = choices.ownRange ? {} : { x_min: undefined, x_max: undefined };
    const asked: CurveRequest = switched
      ? { ...params, ...range, ...(choices.declared ? { x_tag: choices.declared } : { x: "write" }) }
      : params;
    const found = await (params.group ? fetchGroups : fetchRuns)(asked, signal);
    return { axis: asked.x, xTag: asked.x_tag, stepwise, switched, ...found };
  }
  return QUEUES[heavy ? "heavy" : "light"](async () => {
    if (choices.declared) return fetchAlong(stepwise && !choices.otherAxis);
    const first = await fetchAlong(stepwise && byWrite);
    const switched =
      stepwise && needsWriteOrder(first.curves, params.read_as === "writes") !== choices.otherAxis;
    return switched === first.switched ? first : fetchAlong(switched);
  });
}
