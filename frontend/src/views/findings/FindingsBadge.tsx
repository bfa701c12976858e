/** A run's count of findings, which leads to them. */
import { TriangleAlert } from "lucide-react";
import { ViewLink } from "@/app/ViewLink";
import { plural } from "@/lib/format";
import { type Run, useRuns } from "@/runs/useRuns";
import { Badge, Tooltip } from "@/ui";
import { eventsOf } from "./events";
import styles from "./findings.module.css";
import { KINDS, kindsOf } from "./kinds";
import { useFindings } from "./useFindings";

/** Neighbours share a request, so that of thousands of runs only those near the ones in sight are examined. */
const RUNS_PER_REQUEST = 100;
const batches = new WeakMap<readonly Run[], Map<string, string[]>>();

function batchOf(all: readonly Run[], run: string): string[] | undefined {
  if (all.length <= RUNS_PER_REQUEST) return undefined;
  if (!batches.has(all)) {
    const byRun = new Map<string, string[]>();
    for (let first = 0; first < all.length; first += RUNS_PER_REQUEST) {
      const names = all.slice(first, first + RUNS_PER_REQUEST).map(({ name }) => name);
      for (const name of names) byRun.set(name, names);
    }
    batches.set(all, byRun);
  }
  return batches.get(all)?.get(run) ?? [];
}

export default function FindingsBadge({ run }: { run: string }) {
  const { data } = useFindings(batchOf(useRuns().all, run));
  const findings = eventsOf(data?.findings.filter((finding) => finding.run === run) ?? []).map(
    ([first]) => first,
  );
  if (!findings.length) return null;
  const kinds = kindsOf(findings).map((kind) => KINDS[kind]);
  const summary = `${plural(findings.length, "finding")}: ${kinds.map(({ label }) => label.toLowerCase()).join(", ")}`;
  return (
    <Tooltip text={summary}>
      <ViewLink view="findings" params={{ of: run }} aria-label={summary} className={styles.badge}>
        <Badge tone={kinds[0].tone}>
          <TriangleAlert size={11} />
          {findings.length}
        </Badge>
      </ViewLink>
    </Tooltip>
  );
}
