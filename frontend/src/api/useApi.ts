/** Keep API answers in a cache that follows the logs. */
import { keepPreviousData, type Query, QueryClient, useQuery } from "@tanstack/react-query";
import { ApiError, type Params, type Path, request } from "./client";

const wasDropped = (failures: number, error: Error) =>
  failures < 2 && error instanceof ApiError && !error.status;

export const queryClient = new QueryClient({
  defaultOptions: {
    // Answers go stale by revision, not by age. "always": a local server is there even when the browser is offline.
    queries: {
      staleTime: Infinity,
      gcTime: 60_000,
      retry: wasDropped,
      retryDelay: 250,
      networkMode: "always",
    },
    mutations: { networkMode: "always" },
  },
});

interface Options {
  enabled?: boolean;
  /** Ask again when the logs change. True by default. */
  live?: boolean;
  /** Show the previous answer while one for new parameters loads. True by default. */
  keepPrevious?: boolean;
  /** Ask again when this changes, though the parameters do not. */
  version?: unknown;
  /** Ask again this often, for an answer that changes by the clock. */
  everyMs?: number;
}

export function apiQuery<P extends Path>(path: P, params?: Params<P>, version?: unknown) {
  return {
    queryKey: [path, params ?? {}, version],
    queryFn: ({ signal }: { signal: AbortSignal }) => request(path, params, signal),
  };
}

export function useApi<P extends Path>(path: P, params?: Params<P>, options: Options = {}) {
  const { enabled = true, live = true, keepPrevious = true, version, everyMs } = options;
  // The server would take an empty list of runs for all of them.
  const { run }: { run?: unknown } = { ...params };
  const noRuns = Array.isArray(run) && run.length === 0;
  return useQuery({
    ...apiQuery(path, params, version),
    enabled: enabled && !noRuns,
    placeholderData: keepPrevious && !noRuns ? keepPreviousData : undefined,
    refetchInterval: everyMs,
    meta: { live },
  });
}

export function prefetch<P extends Path>(path: P, params?: Params<P>): void {
  // Without the signal, a render that comes and goes cannot cancel it.
  void queryClient.prefetchQuery({ ...apiQuery(path, params), queryFn: () => request(path, params) });
}

/** Ask again for every answer of a path, after changing what it holds. */
export function refresh(path: Path): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: [path] });
}

/** Ask again for all that follows the logs. Requests under way finish first, so slow ones are never starved. */
export function refreshLive(only?: readonly Query[]): void {
  const invalidate = (predicate: (query: Query) => boolean) =>
    queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
  const isLive = (query: Query) =>
    (only?.includes(query) ?? true) && (query.meta?.live !== false || query.state.status === "error");
  const underWay = queryClient.getQueryCache().findAll({ fetchStatus: "fetching", predicate: isLive });
  void invalidate(isLive);
  for (const query of underWay) {
    const again = () => invalidate((other) => other === query);
    query.promise?.then(again, () => {});
  }
}
