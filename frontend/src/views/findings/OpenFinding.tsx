/** The panel with a finding's sentence and chart. */
import { SearchX, X } from "lucide-react";
import { RunName } from "@/runs/RunName";
import { flag, updateUrl, useUrlState } from "@/state/url";
import { Badge, Button, Empty, IconButton, QueryGate, Select, Spacer } from "@/ui";
import { addressOf, CLOSED, findAt, useAddress } from "./address";
import { FindingChart } from "./FindingChart";
import styles from "./findings.module.css";
import { type Finding, KINDS } from "./kinds";
import { useFindings } from "./useFindings";

const Close = () => <IconButton icon={X} label="Close the chart" small onClick={() => updateUrl(CLOSED)} />;

export function OpenFinding() {
  const address = useAddress();
  const { data, error, isPlaceholderData } = useFindings([address.run], { eager: true });
  return (
    <section aria-label="Chart of the finding" className={styles.open}>
      <div className={styles.close}>
        <Close />
      </div>
      <QueryGate query={{ data: isPlaceholderData ? undefined : data, error }}>
        {({ findings }) => {
          const finding = findAt(findings, address);
          if (!finding) {
            return (
              <Empty icon={SearchX} title="This finding no longer holds">
                The logs of {address.run} do not show it in {address.tag} now.
              </Empty>
            );
          }
          return <Shown finding={finding} event={findings.filter(({ event }) => event === finding.event)} />;
        }}
      </QueryGate>
    </section>
  );
}

function Shown({ finding, event }: { finding: Finding; event: readonly Finding[] }) {
  const [whole, setWhole] = useUrlState("whole", flag());
  const [log, setLog] = useUrlState("log", flag());
  const { run, tag, kind, by_step, message } = finding;
  const showWhole = () => {
    setWhole(!whole);
    updateUrl({ zoom: null }, { replace: true });
  };
  const showTag = (chosen: string) =>
    updateUrl(addressOf(event.find((each) => each.tag === chosen) ?? finding));
  return (
    <>
      <header>
        <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge>
        <RunName name={run} />
        {event.length > 1 ? (
          <Select
            label="Tag"
            value={tag}
            options={event.map((each) => ({ value: each.tag, label: each.tag }))}
            onChange={showTag}
          />
        ) : (
          <h3>{kind === "slowdown" ? "Time per step, in seconds" : tag}</h3>
        )}
        <Spacer />
        {kind !== "slowdown" && by_step && (
          <Button small pressed={whole} onClick={showWhole}>
            Whole curve
          </Button>
        )}
        <Button small pressed={log} onClick={() => setLog(!log)}>
          Log scale
        </Button>
      </header>
      <p>{message}</p>
      <FindingChart key={[run, tag, kind].join()} finding={finding} whole={whole} log={log} />
    </>
  );
}
