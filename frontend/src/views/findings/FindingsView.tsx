/** What went wrong in the selected runs. */
import { CircleCheck, ListChecks, SearchX, X } from "lucide-react";
import { useMemo, useState } from "react";
import type { Answer } from "@/api/client";
import { useStatus } from "@/api/status";
import { formatCount, plural } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { RunName } from "@/runs/RunName";
import { useRuns } from "@/runs/useRuns";
import { list, text, useUrlState } from "@/state/url";
import { Button, Card, Empty, Loading, QueryGate, ScrollArea, Spacer, Toolbar } from "@/ui";
import { useAddress } from "./address";
import { eventsOf } from "./events";
import { FindingList } from "./FindingList";
import styles from "./findings.module.css";
import { type Finding, KINDS, kindsOf } from "./kinds";
import { LossTags } from "./LossTags";
import { NotifyButton } from "./NotifyButton";
import { OpenFinding } from "./OpenFinding";
import { useFindings } from "./useFindings";

const RUNS_PER_PAGE = 50;
const NONE: Finding[] = [];

const useKinds = () => useUrlState("kind", list());

export default function FindingsView() {
  const { ready, selected, param, selectAll, labelOf } = useRuns();
  const [only, setOnly] = useUrlState("of", text());
  const [kinds, setKinds] = useKinds();
  const query = useFindings(only ? [only] : param, { eager: true });
  const findings = query.data?.findings ?? NONE;
  const events = useMemo(() => eventsOf(findings).map(([first]) => first), [findings]);
  const { run: open } = useAddress();
  const faulty = new Set(findings.map(({ run }) => run)).size;
  return (
    <>
      <Toolbar>
        {query.data && (
          <h2 role="status">
            {findings.length
              ? `${plural(events.length, "finding")} in ${formatCount(faulty)} of`
              : "No findings in"}{" "}
            {plural(query.data.checked, "run")}
          </h2>
        )}
        <div className={styles.kinds}>
          {only && (
            <Button small pressed title="Show all selected runs" onClick={() => setOnly("")}>
              <span className={styles.only}>Only {labelOf(only)}</span>
              <X size={13} />
            </Button>
          )}
          {kindsOf(events).map((kind) => (
            <Button
              key={kind}
              small
              pressed={kinds.includes(kind)}
              onClick={() => setKinds(toggled(kinds, kind))}
            >
              {KINDS[kind].label}
              <span className={styles.quiet}>
                {formatCount(events.filter((each) => each.kind === kind).length)}
              </span>
            </Button>
          ))}
        </div>
        <Spacer />
        <NotifyButton />
        <LossTags recognised={query.data} />
      </Toolbar>
      {open && <OpenFinding />}
      {ready && !only && !selected.length ? (
        <Empty
          icon={ListChecks}
          title="No runs selected"
          action={<Button onClick={selectAll}>Select all</Button>}
        >
          Tick some runs in the list to see their findings.
        </Empty>
      ) : (
        <QueryGate query={query}>
          {(answer) => (findings.length ? <ByRun findings={findings} /> : <Healthy answer={answer} />)}
        </QueryGate>
      )}
    </>
  );
}

/** Runs that broke come before runs that only stumbled. */
function groupByRun(findings: readonly Finding[]): [string, Finding[]][] {
  const byRun = new Map<string, Finding[]>();
  for (const finding of findings)
    if (!byRun.get(finding.run)?.push(finding)) byRun.set(finding.run, [finding]);
  const gravity = (own: Finding[]) => Object.keys(KINDS).indexOf(kindsOf(own)[0]);
  return [...byRun].sort(([, a], [, b]) => gravity(a) - gravity(b));
}

function ByRun({ findings }: { findings: readonly Finding[] }) {
  const [kinds, setKinds] = useKinds();
  const [shown, setShown] = useState(RUNS_PER_PAGE);
  const runs = useMemo(
    () =>
      groupByRun(
        eventsOf(findings)
          .filter(([{ kind }]) => !kinds.length || kinds.includes(kind))
          .flat(),
      ),
    [findings, kinds],
  );
  if (!runs.length) {
    return (
      <Empty
        icon={SearchX}
        title="No findings of that kind"
        action={<Button onClick={() => setKinds([])}>Show all kinds</Button>}
      />
    );
  }
  return (
    <ScrollArea>
      <div className={styles.cards}>
        {runs.slice(0, shown).map(([run, own]) => (
          <Card key={run} aria-label={run} title={<RunName name={run} />} flush>
            <FindingList findings={own} />
          </Card>
        ))}
        {runs.length > shown && (
          <Button onClick={() => setShown(shown + RUNS_PER_PAGE)}>
            Show more runs ({formatCount(runs.length - shown)})
          </Button>
        )}
      </div>
    </ScrollArea>
  );
}

function Healthy({ answer }: { answer: Answer<"/findings"> }) {
  if (useStatus()?.loading) return <Loading label="Reading runs…" />;
  if (!answer.checked) return <Empty title="Nothing to check">These runs have logged no scalars.</Empty>;
  return (
    <Empty icon={CircleCheck} title="Nothing went wrong">
      {answer.training_tags.length
        ? "No non-finite values, spikes, divergence, collapse, overfitting, plateaus or slowdowns were found."
        : "No tag was recognised as a steady training loss, so plateaus and overfitting were not looked for. Name one under Loss tags."}
    </Empty>
  );
}
