/** Type a filter. It takes effect once it is valid; until then its fault is pointed out. */
import { CircleHelp, Funnel } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { useDebounced } from "@/lib/hooks";
import { IconButton, Popover, SearchInput } from "@/ui";
import type { Available } from "./columns";
import { suggest } from "./completion";
import styles from "./filter.module.css";
import { useWhere } from "./narrowing";

const RUN_FIELDS = ["name", "labels", "notes", "format"];
const CONTEXT_CHARS = 30;
const EXAMPLES = [
  ["lr < 1e-3 and val/accuracy > 0.9", "A metric's name means its last value"],
  ["min(loss) < 0.1 or max(acc) >= 0.95", "Its least or greatest value"],
  ['optimizer in ("adam", "sgd")', "Text goes in quotes"],
  ["16 <= `batch size` <= 64", "Names with spaces go in backticks"],
  ['name ~ "seed[12]$"', "A regular expression"],
  ['labels == "best"', "Your labels"],
  ["not has(dropout)", "Runs that lack a value"],
];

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
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  /** Null while no suggestions are wanted. */
  const [caret, setCaret] = useState<number | null>(null);
  const [active, setActive] = useState(0);
  const names = useMemo(
    () => [...new Set([...available.hparams.map(({ name }) => name), ...available.metrics, ...RUN_FIELDS])],
    [available],
  );
  const { start, suggestions } = suggest(draft, caret ?? 0, names);

  const accept = (name: string) => {
    flushSync(() => setDraft(draft.slice(0, start) + name + draft.slice(caret ?? start)));
    input.current?.setSelectionRange(start + name.length, start + name.length);
    setCaret(null);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!suggestions.length) return;
    const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[event.key];
    if (step !== undefined) setActive((active + step) % suggestions.length);
    else if (event.key === "Enter") accept(suggestions[active] ?? suggestions[0]);
    else if (/^(Escape|Arrow|Home|End)/.test(event.key)) setCaret(null);
    if (step !== undefined || event.key === "Escape") event.preventDefault();
  };

  return (
    <div className={styles.filter}>
      <SearchInput
        ref={input}
        role="combobox"
        label="Filter expression"
        placeholder="Filter, such as  lr < 1e-3 and val/accuracy > 0.9"
        icon={Funnel}
        invalid={Boolean(problem)}
        aria-expanded={suggestions.length > 0}
        aria-controls={listId}
        aria-activedescendant={suggestions.length ? `${listId}-${active}` : undefined}
        value={draft}
        onChange={(text) => {
          setDraft(text);
          setCaret(input.current?.selectionStart ?? null);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
        onBlur={() => setCaret(null)}
      />
      <Popover trigger={<IconButton icon={CircleHelp} label="Filter examples" />}>
        <dl className={styles.examples}>
          {EXAMPLES.map(([example, meaning]) => (
            <div key={example}>
              <dt>
                <code>{example}</code>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </Popover>
      {suggestions.length ? (
        <div id={listId} role="listbox" aria-label="Columns" className={styles.below}>
          {suggestions.map((name, index) => (
            <div
              key={name}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => {
                event.preventDefault(); // Keeps the focus in the box.
                accept(name);
              }}
            >
              {name}
            </div>
          ))}
        </div>
      ) : (
        problem && <Fault text={draft} problem={problem} />
      )}
    </div>
  );
}

function Fault({
  text,
  problem: { message, start, end },
}: {
  text: string;
  problem: Schema<"FilterProblem">;
}) {
  const characters = [...text]; // The server counts code points.
  const part = (from: number, to: number) => characters.slice(Math.max(0, from), to).join("");
  return (
    <div role="alert" className={styles.below}>
      <code>
        {part(start - CONTEXT_CHARS, start)}
        <mark>{part(start, Math.min(end, start + 2 * CONTEXT_CHARS)) || " "}</mark>
        {part(end, end + CONTEXT_CHARS)}
      </code>
      <p>{message}</p>
    </div>
  );
}
