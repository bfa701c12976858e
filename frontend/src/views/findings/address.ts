/** The finding whose chart is open, as the URL holds it. It does not depend on the selection of runs. */
import { optionalNumber, text, useUrlState } from "@/state/url";
import type { Finding } from "./kinds";

export const CLOSED = { finding: null, finding_tag: null, finding_kind: null, at: null, zoom: null };

export function addressOf({ run, tag, kind, step }: Finding) {
  return { ...CLOSED, finding: run, finding_tag: tag, finding_kind: kind, at: step };
}

export function useAddress() {
  const [run] = useUrlState("finding", text());
  const [tag] = useUrlState("finding_tag", text());
  const [kind] = useUrlState("finding_kind", text());
  const [step] = useUrlState("at", optionalNumber());
  return { run, tag, kind, step: step ?? 0 };
}

/** A trend's step moves as its log grows, so a saved view opens the nearest of its kind. */
export function findAt(findings: readonly Finding[], { tag, kind, step }: ReturnType<typeof useAddress>) {
  return findings
    .filter((each) => each.tag === tag && each.kind === kind)
    .sort((a, b) => Math.abs(a.step - step) - Math.abs(b.step - step))
    .at(0);
}
