/** Fetch a chart's curves, whichever route serves them. */
import { type Params, request } from "@/api/client";
import { queue } from "@/lib/queue";
import type { Axis } from "./settings";

/** Requests wait here, so that a chart which scrolls away can drop its own. Heavy ones only slow each other. */
const QUEUES = { light: queue(4), heavy: queue(1) };

/** With `group`, which names each run's, the curves are those of groups. */
export type CurveRequest = Params<"/scalars"> & { x: Axis; x_tag?: string; group?: readonly string[] };

export interface Curve {
  /** A run or a group. */
  owner: string;
  tag: string;
  x: number[];
  y: number[];
  raw?: number[];
  replaced: number;
  points?: { steps: number[]; wallTimes: number[]; began: number };
  spread?: { std: number[]; min: number[]; max: number[]; count: number[] };
}

interface Curves {
  curves: Curve[];
  omittedRuns: number;
}

const numbers = (values: readonly (number | string)[]) => values.map(Number);

async function fetchGroups({ run, group = [], ...rest }: CurveRequest, signal: AbortSignal): Promise<Curves> {
  const { series } = await request("/scalars/groups", { ...rest, run: run ?? [], group }, signal);
  const curves = series.map(({ group, tag, x, mean, std, min, max, count }) => ({
    owner: group,
    tag,
    x: numbers(x),
    y: numbers(mean),
    replaced: 0,
    spread: { std: numbers(std), min: numbers(min), max: numbers(max), count },
  }));
  return { curves, omittedRuns: 0 };
}

async function fetchRuns(params: CurveRequest, signal: AbortSignal): Promise<Curves> {
  const { series, omitted_runs } = await (params.x_tag
    ? request("/scalars/against", { ...params, x_tag: params.x_tag }, signal)
    : request("/scalars", params, signal));
  const curves = series.map((each) => {
    const [wallTimes, values] = [numbers(each.wall_times), numbers(each.values)];
    const began = Number(each.first_wall_time);
    const ownAxis = () =>
      params.x === "step"
        ? each.steps
        : params.x === "wall_time"
          ? wallTimes
          : wallTimes.map((time) => time - began);
    return {
      owner: each.run,
      tag: each.tag,
      x: "x" in each ? numbers(each.x) : ownAxis(),
      ...(each.smoothed ? { y: numbers(each.smoothed), raw: values } : { y: values }),
      replaced: "replaced" in each ? each.replaced : 0,
      points: { steps: each.steps, wallTimes, began },
    };
  });
  return { curves, omittedRuns: omitted_runs };
}

/** The answer names its axis, as it stays on show while one for another axis loads. */
export async function fetchCurves(params: CurveRequest, heavy: boolean, signal: AbortSignal) {
  const inTurn = QUEUES[heavy ? "heavy" : "light"];
  const found = await inTurn(() => (params.group ? fetchGroups : fetchRuns)(params, signal));
  return { axis: params.x, xTag: params.x_tag, ...found };
}
