/** The images or clips of one step. */
import type { Params } from "@/api/client";
import { useApi } from "@/api/useApi";
import type { PanelProps } from "./board";
import { useAllWrites } from "./steps";

type Route = "/images" | "/audio";

export function useBatch<R extends Route>(route: R, { run, tag, step }: PanelProps) {
  const params: Params<Route> = { run, tag, step, all_writes: useAllWrites()[0] };
  return useApi(route, params as Params<R>);
}
