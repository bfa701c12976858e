/** Follow work that the server does in the background. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Params } from "@/api/client";
import { apiQuery } from "@/api/useApi";

const BUSY_POLL_MS = 400;
/** The logs' revision does not follow the files inside a dump. */
const IDLE_POLL_MS = 3000;

type PolledPath = "/opcheck" | "/opcheck/dumps" | "/opcheck/operator" | "/opcheck/tensors";

/** Ask again while the answer says `checking`, and with `follow` now and then after that. */
export function usePolled<P extends PolledPath>(
  path: P,
  params?: Params<P>,
  { follow = false, keepPrevious = false } = {},
) {
  return useQuery({
    ...apiQuery(path, params),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: ({ state }) =>
      (state.data as { checking?: boolean } | undefined)?.checking ? BUSY_POLL_MS : follow && IDLE_POLL_MS,
    meta: { live: false },
  });
}
