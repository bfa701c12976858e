/** Add labels to some runs, and take them away. */
import { Tag, X } from "lucide-react";
import { type FormEvent, useEffect, useId } from "react";
import { Badge, Button, TextInput } from "@/ui";
import styles from "./notes.module.css";
import { SaveProblem } from "./SaveProblem";
import { useDraft } from "./useDraft";
import { MAX_LABEL_CHARS, useChangeNotes, useNotes } from "./useNotes";
import { useReadOnlyReason } from "./useSave";

export function LabelsEditor({ runs }: { runs: readonly string[] }) {
  const notes = useNotes();
  const locked = useReadOnlyReason() !== undefined;
  const { change, unsaved, problem } = useChangeNotes(runs, "addLabel", "removeLabel");
  const [draft, setDraft] = useDraft(`label of ${runs[0]}`);
  useEffect(() => {
    const askFirst = (event: Event) => void (draft.trim() && event.preventDefault());
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [draft]);
  const suggestions = useId();
  const present = [...new Set(runs.flatMap((run) => notes.of(run).labels))];
  const add = (event: FormEvent) => {
    event.preventDefault();
    if (draft.trim()) change({ addLabel: draft.trim() });
    setDraft("");
  };
  return (
    <>
      <form className={styles.labels} onSubmit={add}>
        {present.map((label) => (
          <Badge
            key={label}
            tone={unsaved.some((each) => each.problem && each.addLabel === label) ? "danger" : "accent"}
            className={styles.label}
          >
            <span>{label}</span>
            <button
              type="button"
              aria-label={`Remove label ${label}`}
              disabled={locked}
              onClick={() => change({ removeLabel: label })}
            >
              <X size={12} />
            </button>
          </Badge>
        ))}
        <span className={styles.adder}>
          <TextInput
            label="New label"
            placeholder="New label"
            icon={Tag}
            list={suggestions}
            maxLength={MAX_LABEL_CHARS}
            disabled={locked}
            value={draft}
            onChange={setDraft}
          />
          <Button type="submit" disabled={!draft.trim()}>
            Add
          </Button>
        </span>
        <datalist id={suggestions}>
          {notes.labels.map((label) => (
            <option key={label} value={label} />
          ))}
        </datalist>
      </form>
      <SaveProblem error={problem} />
    </>
  );
}
