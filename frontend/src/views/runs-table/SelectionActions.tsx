/** What can be done with the selected runs: label or hide them, and compare or chart them. */
import { ChartLine, Columns2, Group, Tag } from "lucide-react";
import { useState } from "react";
import { openView } from "@/app/ViewLink";
import { plural } from "@/lib/format";
import { LabelsEditor } from "@/notes/LabelsEditor";
import { HideSwitch } from "@/notes/NotesEditor";
import { ReadOnlyNotice } from "@/notes/SaveProblem";
import { useRuns } from "@/runs/useRuns";
import { Button, Checkbox, Dialog, Popover } from "@/ui";
import { groupRuns } from "@/views/scalars/groups";
import { isHparam, nameOf } from "./columns";
import styles from "./runs.module.css";
import type { Comparison } from "./useComparison";

/** Runs that differ only in one of these are repeats of one setting. */
const REPEAT = /seed|fold|trial|repeat|replica/i;

const chart = (group: readonly string[]) =>
  openView("scalars", { group, group_regex: null, open: null, focus: null, at: null, range: null }, true);

export function SelectionActions({ comparison: { varying } }: { comparison: Comparison }) {
  const { selected, baseline } = useRuns();
  const [a, b] = new Set([...(baseline && selected.length !== 2 ? [baseline] : []), ...selected]);
  // Kept while the dialog is open, as hiding runs takes them out of the selection.
  const [edited, setEdited] = useState<readonly string[]>();
  const hparams = varying.filter(isHparam).map(nameOf);
  const none = !selected.length;
  return (
    <>
      <Button icon={Tag} disabled={none} onClick={() => setEdited(selected)}>
        Label or hide
      </Button>
      {hparams.length > 0 && (
        <Popover
          align="end"
          trigger={
            <Button icon={Group} disabled={none}>
              Group
            </Button>
          }
        >
          <Grouping hparams={hparams} />
        </Popover>
      )}
      <Button
        icon={Columns2}
        disabled={!b}
        title="Two runs side by side"
        onClick={() => openView("compare", { a, b })}
      >
        Compare
      </Button>
      <Button icon={ChartLine} variant="primary" disabled={none} onClick={() => chart([])}>
        Chart
      </Button>
      {edited && (
        <Dialog title={`Label or hide ${plural(edited.length, "run")}`} onClose={() => setEdited(undefined)}>
          <LabelsEditor runs={edited} />
          <HideSwitch runs={edited} />
          <ReadOnlyNotice />
        </Dialog>
      )}
    </>
  );
}

function Grouping({ hparams }: { hparams: readonly string[] }) {
  const { selected, byName } = useRuns();
  const [group, setGroup] = useState(() => hparams.filter((name) => !REPEAT.test(name)));
  const groups = groupRuns(byName, group, "");
  const settings = new Set(selected.flatMap((run) => groups?.of.get(run) ?? []));
  return (
    <>
      <p className={styles.muted}>One mean and band for each value of</p>
      {hparams.map((name) => (
        <Checkbox
          key={name}
          label={name}
          checked={group.includes(name)}
          onChange={(on) => setGroup(hparams.filter((each) => (each === name ? on : group.includes(each))))}
        />
      ))}
      <Button variant="primary" disabled={!group.length} onClick={() => chart(group)}>
        Chart {plural(settings.size, "group")}
      </Button>
    </>
  );
}
