/** Edit a run's note and labels, and hide it. Changes are saved as they are made. */

import { ErrorState, Loading, Switch } from "@/ui";
import { LabelsEditor } from "./LabelsEditor";
import styles from "./notes.module.css";
import { sendAfter } from "./outbox";
import { ReadOnlyNotice, SaveProblem } from "./SaveProblem";
import { MAX_NOTE_CHARS, useChangeNotes, useNotes } from "./useNotes";
import { useReadOnlyReason } from "./useSave";

export function NotesEditor({ run }: { run: string }) {
  const { ready, error } = useNotes();
  if (!ready) return error ? <ErrorState title="Could not load the notes" error={error} /> : <Loading />;
  return (
    <div key={run} className={styles.editor}>
      <NoteText run={run} />
      <LabelsEditor runs={[run]} />
      <HideSwitch runs={[run]} />
      <ReadOnlyNotice />
    </div>
  );
}

function NoteText({ run }: { run: string }) {
  const { text } = useNotes().of(run);
  const { change, unsaved, problem } = useChangeNotes([run], "text");
  return (
    <>
      <div className={styles.note}>
        <textarea
          aria-label="Note"
          placeholder="What was this run for, and what came of it?"
          rows={4}
          maxLength={MAX_NOTE_CHARS}
          readOnly={useReadOnlyReason() !== undefined}
          value={text}
          onBlur={() => sendAfter(0)}
          onChange={(event) => change({ text: event.target.value })}
        />
        <span role="status">{problem ? "" : unsaved.length ? "Saving…" : text && "Saved"}</span>
      </div>
      <SaveProblem error={problem} />
    </>
  );
}

export function HideSwitch({ runs }: { runs: readonly string[] }) {
  const notes = useNotes();
  const { change, problem } = useChangeNotes(runs, "hidden");
  return (
    <>
      <Switch
        label="Hide from the run list and all charts"
        disabled={useReadOnlyReason() !== undefined}
        checked={runs.every((run) => notes.of(run).hidden)}
        onChange={(hidden) => change({ hidden })}
      />
      <SaveProblem error={problem} />
    </>
  );
}
