/** Tell of findings that appear while the page is open: in the tab's title, and as notifications. */
import { useEffect, useRef, useState } from "react";
import { useSettled } from "@/api/settled";
import { useStatus } from "@/api/status";
import { useApi } from "@/api/useApi";
import { titleNote } from "@/app/title";
import { openView } from "@/app/ViewLink";
import { plural } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { text, useUrlState } from "@/state/url";
import { addressOf } from "./address";
import { eventsOf, isSame } from "./events";
import { type Finding, KINDS } from "./kinds";
import { notify } from "./notifications";
import { useNamedLosses } from "./useFindings";

/** Among more runs than this, only those that logged of late are examined, and only after the first charts. */
const FEW_RUNS = 100;
const RECENT_SECONDS = 3600;
/** The page polls nothing else while it is hidden, which is when this matters most. */
const HIDDEN_POLL_MS = 5000;
const MAX_NOTIFICATIONS = 3;

export function useNews(): void {
  const { ready, all, labelOf } = useRuns();
  const [[train_tag], [val_tag]] = [useNamedLosses("train_tag"), useNamedLosses("val_tag")];
  const [settled, loaded] = [useSettled(), useStatus()?.loading === false];
  const known = useRef<{ losses: string; told: Map<string, Finding[]>; steps: Map<string, number> }>(null);
  const few = all.length <= FEW_RUNS;
  const enabled = known.current !== null || (ready && loaded && (few || settled));
  const { data, refetch } = useApi(
    "/findings",
    { train_tag, val_tag, updated_within: few ? undefined : RECENT_SECONDS },
    { enabled, keepPrevious: false },
  );
  useEffect(() => {
    const poll = () => enabled && document.hidden && refetch({ cancelRefetch: false });
    const timer = setInterval(poll, HIDDEN_POLL_MS);
    return () => clearInterval(timer);
  }, [enabled, refetch]);

  const [unseen, setUnseen] = useState<Finding[]>([]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: Only a new answer can hold news.
  useEffect(() => {
    if (!data || !enabled) return;
    const losses = JSON.stringify([train_tag, val_tag]);
    const isFirst = known.current?.losses !== losses;
    if (isFirst || !known.current) {
      const steps = new Map(all.map(({ name, last_step }) => [name, last_step ?? -1]));
      known.current = { losses, told: new Map(), steps };
    }
    const { told, steps } = known.current;
    const news = eventsOf(data.findings).flatMap(([first]) => {
      const earlier = told.get(first.run) ?? [];
      if (earlier.some((each) => isSame(each, first))) return [];
      told.set(first.run, [...earlier, first]);
      // A run that was idle when the page opened brings its old findings along when it goes on.
      const old = !few && (first.last_step ?? 0) < (steps.get(first.run) ?? -1);
      return isFirst || old ? [] : first;
    });
    if (!news.length) return;
    setUnseen((earlier) => [...earlier, ...news]);
    for (const finding of news.slice(0, MAX_NOTIFICATIONS)) {
      const { kind, run, step, message } = finding;
      const open = () => openView("findings", addressOf(finding));
      notify(`${KINDS[kind].label} in ${labelOf(run)}`, message, [run, kind, step].join(), open);
    }
    const more = news.length - MAX_NOTIFICATIONS;
    if (more > 0) notify(plural(more, "more finding"), "", "more", () => openView("findings"));
  }, [data, enabled]);

  useTitle(unseen, () => setUnseen([]));
}

/** Findings are seen when the user opens their view, or comes back to it or acts in it. */
function useTitle(unseen: readonly Finding[], forget: () => void): void {
  const inView = useUrlState("view", text())[0] === "findings";
  const latest = unseen.at(-1);
  const note = latest ? `(${unseen.length}) ${KINDS[latest.kind].label}` : "";
  useEffect(() => titleNote.set(note), [note]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `forget` only sets state.
  useEffect(() => {
    if (!inView) return;
    forget();
    const listening = new AbortController();
    for (const type of ["focus", "pointerdown", "keydown"]) addEventListener(type, forget, listening);
    return () => listening.abort();
  }, [inView]);
}
