/** A box for an expression that the server checks: it completes names, points at a fault and has examples. */
import { CircleHelp, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Schema } from "@/api/client";
import { IconButton, Popover, SearchInput } from "@/ui";
import { suggest } from "./completion";
import styles from "./expression.module.css";

const CONTEXT_CHARS = 30;

interface ExpressionInputProps {
  /** Such as "Filter". */
  noun: string;
  placeholder: string;
  icon: LucideIcon;
  autoFocus?: boolean;
  draft: string;
  setDraft(text: string): void;
  problem?: Schema<"FilterProblem"> | null;
  names: readonly string[];
  examples: readonly (readonly [example: string, meaning: string])[];
}

export function ExpressionInput({
  noun,
  draft,
  setDraft,
  problem,
  names,
  examples,
  ...rest
}: ExpressionInputProps) {
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  /** Null while no suggestions are wanted. */
  const [caret, setCaret] = useState<number | null>(null);
  const [active, setActive] = useState(0);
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
    if (step !== undefined || event.key === "Escape" || event.key === "Enter") event.preventDefault();
  };

  return (
    <div className={styles.filter}>
      <SearchInput
        ref={input}
        role="combobox"
        label={`${noun} expression`}
        {...rest}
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
      <Popover trigger={<IconButton icon={CircleHelp} label={`${noun} examples`} />}>
        <dl className={styles.examples}>
          {examples.map(([example, meaning]) => (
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
