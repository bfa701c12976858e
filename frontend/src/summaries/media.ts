/** The images or clips of one step, and why one does not show. */
import { useEffect, useState } from "react";
import type { Params } from "@/api/client";
import { useApi } from "@/api/useApi";
import type { PanelProps } from "./board";
import { useAllWrites } from "./steps";

type Route = "/images" | "/audio";

export function useBatch<R extends Route>(route: R, { run, tag, step }: PanelProps) {
  const params: Params<Route> = { run, tag, step, all_writes: useAllWrites()[0] };
  return useApi(route, params as Params<R>);
}

const RETRY_MS = [300, 1000, 3000, 10_000];

interface Failure {
  source: string;
  tries: number;
  /** "dropped" is tried again by itself. */
  cause: "dropped" | "refused" | "content" | null;
  message?: string;
  /** Its bytes came when it was last asked for. */
  arrived?: boolean;
}

/** An element says only that it failed, so this asks again to tell a bad request from bad content. */
export function useMediaFailure(source: string) {
  const [last, setFailure] = useState<Failure>();
  const failure = last?.source === source ? last : undefined;
  const tries = failure?.tries ?? 0;
  useEffect(() => {
    if (failure?.cause !== "dropped") return;
    const wait = RETRY_MS[Math.min(failure.tries, RETRY_MS.length - 1)];
    const timer = setTimeout(() => setFailure({ ...failure, tries: failure.tries + 1, cause: null }), wait);
    return () => clearTimeout(timer);
  }, [failure]);
  const onError = async () => {
    const answer = await fetch(source).catch(() => null);
    const body = await answer?.blob().catch(() => null);
    if (!answer || !body || answer.status >= 500) return setFailure({ source, tries, cause: "dropped" });
    if (!answer.ok) {
      const { error } = await new Response(body).json().catch(() => ({}));
      return setFailure({ source, tries, cause: "refused", message: error?.message });
    }
    // It arrives now. Only if it fails once more is the content at fault.
    setFailure({ source, tries: tries + 1, cause: failure?.arrived ? "content" : null, arrived: true });
  };
  const messages = {
    dropped: "The request failed. Trying again…",
    refused: failure?.message ?? "Not found.",
  };
  const cause = failure?.cause;
  return {
    key: tries,
    onError,
    badContent: cause === "content",
    problem: cause && cause !== "content" && messages[cause],
  };
}
