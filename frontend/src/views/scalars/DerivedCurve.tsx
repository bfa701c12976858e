/** Type a curve that is worked out from others. */
import { SquareFunction } from "lucide-react";
import { useEffect, useState } from "react";
import { useApi } from "@/api/useApi";
import { ExpressionInput } from "@/expressions/ExpressionInput";
import { useDebounced } from "@/lib/hooks";
import { Button, IconButton, Popover } from "@/ui";
import styles from "./scalars.module.css";
import { useDerived } from "./settings";

const EXAMPLES = [
  ["exp(eval/loss)", "Perplexity"],
  ["val_loss - train_loss", "Put spaces around - and /, which tags may hold"],
  ["100 * (1 - `top 1 accuracy`)", "Tags with spaces go in backticks"],
] as const;

function DerivedForm({ tags, onDone }: { tags: readonly string[]; onDone(): void }) {
  const [derived, setDerived] = useDerived();
  const [draft, setDraft] = useState("");
  const [submitted, setSubmitted] = useState(false);
  const text = useDebounced(draft, 250);
  const { data, error } = useApi(
    "/expression",
    { text },
    { enabled: text.trim() !== "", keepPrevious: false },
  );
  const checked = text === draft;
  const problem = data?.problem ?? (error && { message: error.message, start: 0, end: 0 });
  // Enter may come before the server's verdict.
  useEffect(() => {
    if (!submitted || !checked || data?.problem !== null) return;
    setSubmitted(false);
    setDerived([...new Set([text.trim(), ...derived])]);
    onDone();
  });
  return (
    <form
      className={styles.derived}
      onSubmit={(event) => {
        event.preventDefault();
        setSubmitted(true);
      }}
    >
      <ExpressionInput
        autoFocus
        noun="Curve"
        placeholder="exp(eval/loss)  or  val_loss - train_loss"
        icon={SquareFunction}
        names={tags}
        examples={EXAMPLES}
        draft={draft}
        setDraft={(typed) => {
          setDraft(typed);
          setSubmitted(false);
        }}
        problem={checked ? problem : null}
      />
      <Button type="submit" variant="primary" disabled={!draft.trim() || (checked && Boolean(problem))}>
        Add chart
      </Button>
    </form>
  );
}

export function DerivedCurve({ tags }: { tags: readonly string[] }) {
  return (
    <Popover
      align="end"
      style={{ overflow: "visible" }}
      trigger={<IconButton icon={SquareFunction} label="Derived curve" />}
    >
      {(close) => <DerivedForm tags={tags} onDone={close} />}
    </Popover>
  );
}
