/** A training's sources, why they were joined, and the controls that rename, split and join it. */
import { useMutation } from "@tanstack/react-query";
import { Merge, Pencil, Split, Undo2 } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { type Answer, send } from "@/api/client";
import { refresh } from "@/api/useApi";
import { formatCount } from "@/lib/format";
import { SaveProblem } from "@/notes/SaveProblem";
import { useReadOnlyReason } from "@/notes/useSave";
import { useRuns } from "@/runs/useRuns";
import { updateUrl } from "@/state/url";
import { Badge, Button, Card, Dialog, IconButton, Select, TextInput } from "@/ui";
import styles from "./training.module.css";

type Details = Answer<"/training">;

const MAX_LABEL_CHARS = 100;

/** A choice can change the training's name, so the page follows the answer. */
function useChoice(onDone?: () => void) {
  return useMutation({
    mutationFn: (choose: () => Promise<Details>) => choose(),
    onSuccess: async ({ training }) => {
      updateUrl({ name: training.name }, { replace: true });
      await Promise.all([refresh("/trainings"), refresh("/training"), refresh("/run")]);
      onDone?.();
    },
  });
}

/** The server's sentences put names in backticks. */
export function Sentence({ children }: { children: string }) {
  return children.split("`").map((part, index) => {
    const key = `${index} ${part}`;
    return index % 2 ? <code key={key}>{part}</code> : part;
  });
}

interface ChoiceDialogProps {
  title: string;
  action: string;
  choose(): Promise<Details>;
  onClose(): void;
  children: ReactNode;
}

function ChoiceDialog({ title, action, choose, onClose, children }: ChoiceDialogProps) {
  const choice = useChoice(onClose);
  const form = useId();
  return (
    <Dialog
      title={title}
      onClose={onClose}
      footer={
        <Button type="submit" form={form} variant="primary" disabled={choice.isPending}>
          {action}
        </Button>
      }
    >
      <form
        id={form}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          choice.mutate(choose);
        }}
      >
        {children}
        <SaveProblem error={choice.error} />
      </form>
    </Dialog>
  );
}

export function RenameButton({ training }: Pick<Details, "training">) {
  const [label, setLabel] = useState<string>();
  const readOnly = useReadOnlyReason();
  return (
    <>
      <IconButton
        icon={Pencil}
        label="Rename"
        tooltip={readOnly}
        small
        disabled={!!readOnly}
        onClick={() => setLabel(training.label)}
      />
      {label !== undefined && (
        <ChoiceDialog
          title="Rename"
          action="Save"
          choose={() => send("PUT", "/trainings/label", { run: training.name, label })}
          onClose={() => setLabel(undefined)}
        >
          <TextInput label="Label" value={label} maxLength={MAX_LABEL_CHARS} onChange={setLabel} />
          <p>No folder is renamed. An empty label brings back the automatic one.</p>
        </ChoiceDialog>
      )}
    </>
  );
}

function JoinButton({ name }: { name: string }) {
  const [other, setOther] = useState<string>();
  const readOnly = useReadOnlyReason();
  const options = useRuns().all.flatMap((run) =>
    run.name === name ? [] : { value: run.name, label: run.label },
  );
  if (!options.length) return null;
  return (
    <>
      <Button
        small
        icon={Merge}
        disabled={!!readOnly}
        title={readOnly}
        onClick={() => setOther(options[0].value)}
      >
        Join with…
      </Button>
      {other !== undefined && (
        <ChoiceDialog
          title="Join two trainings"
          action="Join"
          choose={() => send("PUT", "/trainings/join", { run: [name, other] })}
          onClose={() => setOther(undefined)}
        >
          <Select label="The other training" value={other} options={options} onChange={setOther} />
          <p>
            They become one row and one colour. Where steps overlap, the later takes over, as after a resume.
          </p>
        </ChoiceDialog>
      )}
    </>
  );
}

export function TrainingCard({ details }: { details: Details }) {
  const { training, sources, left_out, chosen } = details;
  const choice = useChoice();
  const readOnly = useReadOnlyReason();
  const control = { small: true, disabled: !!readOnly || choice.isPending, title: readOnly };
  return (
    <Card aria-label="Sources" title="Sources" badges={<Badge>{formatCount(sources.length)}</Badge>}>
      <ul className={styles.sources}>
        {sources.map(({ run, writers, reason, first_step, last_step }) => (
          <li key={run}>
            <div>
              <b>{run}</b>
              <small>
                {writers.join(" and ")}
                {first_step !== null &&
                  last_step !== null &&
                  ` · steps ${formatCount(first_step)} to ${formatCount(last_step)}`}
              </small>
              {reason && (
                <p>
                  <Sentence>{reason}</Sentence>
                </p>
              )}
            </div>
            {sources.length > 1 && (
              <Button
                {...control}
                variant="ghost"
                icon={Split}
                aria-label={`Split off ${run}`}
                onClick={() => choice.mutate(() => send("PUT", "/trainings/split", { run }))}
              >
                Split off
              </Button>
            )}
          </li>
        ))}
      </ul>
      {left_out.map((sentence) => (
        <p key={sentence} className={styles.note}>
          <Sentence>{sentence}</Sentence>
        </p>
      ))}
      <div className={styles.controls}>
        <JoinButton name={training.name} />
        {chosen && (
          <Button
            {...control}
            icon={Undo2}
            onClick={() => choice.mutate(() => send("DELETE", "/trainings/choices", { run: training.name }))}
          >
            Undo splits and joins
          </Button>
        )}
      </div>
      <SaveProblem error={choice.error} />
    </Card>
  );
}
