/** Type a filter. It takes effect once it is valid; until then its fault is pointed out. */
import { Funnel } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useApi } from "@/api/useApi";
import { ExpressionInput } from "@/expressions/ExpressionInput";
import { useDebounced } from "@/lib/hooks";
import type { Available } from "./columns";
import { useWhere } from "./narrowing";

const RUN_FIELDS = ["name", "label", "state", "labels", "notes", "format"];
const EXAMPLES = [
  ["lr < 1e-3 and val/accuracy > 0.9", "A metric's name means its last value"],
  ["min(loss) < 0.1 or max(acc) >= 0.95", "Its least or greatest value"],
  ["at(acc, min(val_loss)) > 0.9", "One metric where another was best"],
  ['state == "finished"', "Or running, failed or stopped"],
  ['optimizer in ("adam", "sgd")', "Text goes in quotes"],
  ["16 <= `batch size` <= 64", "Names with spaces go in backticks"],
  ['name ~ "seed[12]$"', "A regular expression"],
  ['labels == "best"', "Your labels"],
  ["not has(dropout)", "Runs that lack a value"],
] as const;

function useDraft() {
  const [where, setWhere] = useWhere();
  const [typed, setTyped] = useState({ text: where, over: where });
  // Back, or a saved view, changed the filter.
  if (typed.over !== where) setTyped({ text: where, over: where });
  const draft = typed.text;
  const settled = useDebounced(draft, 250);
  const { data, error } = useApi(
    "/table/check-filter",
    { filter: settled },
    { enabled: settled !== "", keepPrevious: false },
  );
  const current = settled === draft;
  const valid = !draft || (current && data?.problem === null);
  useEffect(() => {
    if (valid && draft !== where) setWhere(draft);
  }, [valid, draft, where, setWhere]);
  const problem = data?.problem ?? (error && { message: error.message, start: 0, end: 0 });
  return {
    draft,
    setDraft: (text: string) => setTyped({ text, over: where }),
    problem: current ? problem : null,
  };
}

export function FilterInput({ available }: { available: Available }) {
  const { draft, setDraft, problem } = useDraft();
  const names = useMemo(
    () => [...new Set([...available.hparams.map(({ name }) => name), ...available.metrics, ...RUN_FIELDS])],
    [available],
  );
  return (
    <ExpressionInput
      noun="Filter"
      placeholder="Filter, such as  lr < 1e-3 and val/accuracy > 0.9"
      icon={Funnel}
      examples={EXAMPLES}
      {...{ draft, setDraft, problem, names }}
    />
  );
}
