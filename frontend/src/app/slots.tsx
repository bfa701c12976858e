/** Find what views add to the shell. */

import { type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "@/ui";
import type { Slots } from "./view";

const modules = import.meta.glob<{ default: Slots }>("../views/*/slots.{ts,tsx}", { eager: true });

function fill(render: (slots: Slots) => ReactNode) {
  return Object.entries(modules).map(([path, module]) => (
    <ErrorBoundary key={path} small>
      <Suspense>{render(module.default)}</Suspense>
    </ErrorBoundary>
  ));
}

export const HeaderItems = () => fill(({ HeaderItem }) => HeaderItem && <HeaderItem />);
export const RunListNotes = () => fill(({ RunListNote }) => RunListNote && <RunListNote />);
export const RunBadges = ({ run }: { run: string }) =>
  fill(({ RunBadge }) => RunBadge && <RunBadge run={run} />);

/** Undefined until every slot knows. */
export function useHiddenRuns(): string[] | undefined {
  const lists = Object.values(modules).map(({ default: slots }) =>
    // biome-ignore lint/correctness/useHookAtTopLevel: The modules are fixed at build time, so the order of hooks is too.
    slots.useHiddenRuns ? slots.useHiddenRuns() : [],
  );
  return lists.includes(undefined) ? undefined : lists.flatMap((names) => [...(names ?? [])]);
}
