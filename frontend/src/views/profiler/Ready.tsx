/** Have the server read a profile, and show how far it is until then. */
import { useQuery } from "@tanstack/react-query";
import { Gauge, Hourglass } from "lucide-react";
import { type ReactNode, use } from "react";
import { apiQuery } from "@/api/useApi";
import { formatBytes } from "@/lib/format";
import { Empty, QueryGate } from "@/ui";
import { type Profile, Version } from "./profile";

const POLL_MS = 250;

export function Ready({ profile, children }: { profile: Profile; children: ReactNode }) {
  const version = use(Version) + profile.traces.map((trace) => trace.version).join();
  const query = useQuery({
    ...apiQuery("/profile/progress", { profile: profile.name }, version),
    refetchInterval: ({ state }) => state.status !== "error" && state.data?.state !== "ready" && POLL_MS,
    // A file that grows changes its version all the time.
    placeholderData: (previous) => (previous?.state === "ready" ? undefined : previous),
    meta: { live: false },
  });
  return (
    <QueryGate query={query}>
      {({ state, done_bytes, total_bytes }) =>
        state === "ready" ? (
          <Version value={version}>{children}</Version>
        ) : state === "writing" ? (
          <Empty icon={Hourglass} title="The trace is still being written">
            It opens by itself when the profiler has finished. {formatBytes(total_bytes)} so far.
          </Empty>
        ) : (
          <Empty icon={Gauge} title="Reading the trace">
            <progress aria-label="Reading the trace" value={done_bytes} max={total_bytes} />
            <p>
              {formatBytes(done_bytes)} of {formatBytes(total_bytes)}. Next time it opens at once.
            </p>
          </Empty>
        )
      }
    </QueryGate>
  );
}
