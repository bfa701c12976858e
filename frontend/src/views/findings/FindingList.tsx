/** Events as sentences, each leading to its chart. */
import { ChartLine } from "lucide-react";
import { useState } from "react";
import { ViewLink } from "@/app/ViewLink";
import { formatCount } from "@/lib/format";
import { Badge, Button } from "@/ui";
import { addressOf, useAddress } from "./address";
import { eventsOf } from "./events";
import styles from "./findings.module.css";
import { type Finding, KINDS } from "./kinds";

const FIRST_SHOWN = 8;
const MORE_SHOWN = 100;
const NAMED_TAGS = 3;

function alsoIn(others: readonly Finding[]): string {
  const more = others.length - NAMED_TAGS;
  const tags = others.slice(0, NAMED_TAGS).map(({ tag }) => tag);
  return `Also in ${tags.join(", ")}${more > 0 ? ` and ${formatCount(more)} more` : ""}`;
}

export function FindingList({ findings }: { findings: readonly Finding[] }) {
  const [shown, setShown] = useState(FIRST_SHOWN);
  const open = useAddress();
  const events = eventsOf(findings);
  const isOpen = ({ run, tag, kind, step }: Finding) =>
    run === open.run && tag === open.tag && kind === open.kind && step === open.step;
  return (
    <ul className={styles.list}>
      {events.slice(0, shown).map(([first, ...others]) => (
        <li key={first.event}>
          <ViewLink
            view="findings"
            keep
            params={addressOf(first)}
            aria-current={[first, ...others].some(isOpen)}
          >
            <Badge tone={KINDS[first.kind].tone}>{KINDS[first.kind].label}</Badge>
            <p>
              {first.message}
              {others.length > 0 && <span className={styles.quiet}>{alsoIn(others)}</span>}
            </p>
            <small>
              Step {formatCount(first.step)}
              <ChartLine size={14} />
            </small>
          </ViewLink>
        </li>
      ))}
      {events.length > shown && (
        <li className={styles.more}>
          <Button variant="ghost" small onClick={() => setShown(shown + MORE_SHOWN)}>
            Show more ({formatCount(events.length - shown)})
          </Button>
        </li>
      )}
    </ul>
  );
}
