/** How each kind of finding is named and coloured, gravest first. */
import type { Schema } from "@/api/client";

export type Finding = Schema<"Finding">;
export type Kind = Finding["kind"];

export const KINDS: Record<Kind, { label: string; tone: "danger" | "warning" }> = {
  non_finite: { label: "Non-finite", tone: "danger" },
  divergence: { label: "Divergence", tone: "danger" },
  collapse: { label: "Collapse", tone: "danger" },
  overfitting: { label: "Overfitting", tone: "warning" },
  plateau: { label: "Plateau", tone: "warning" },
  spike: { label: "Spike", tone: "warning" },
  slowdown: { label: "Slowdown", tone: "warning" },
};

/** The kinds among these findings, gravest first. */
export function kindsOf(findings: readonly Finding[]): Kind[] {
  return (Object.keys(KINDS) as Kind[]).filter((kind) => findings.some((each) => each.kind === kind));
}
