/** Find nodes by words of their name, type or tensors, or by regular expression. Choosing one opens the path to it. */
import { Regex } from "lucide-react";
import { type KeyboardEvent, type RefObject, useEffect, useId, useState } from "react";
import { useApi } from "@/api/useApi";
import { formatCount, plural } from "@/lib/format";
import { useDebounced } from "@/lib/hooks";
import { flag, text, useUrlState } from "@/state/url";
import { IconButton, SearchInput } from "@/ui";
import { Hint, Row } from "./Panel";
import styles from "./panel.module.css";
import type { Explorer } from "./useExplorer";

const scrollTo = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

export function NodeSearch({
  explorer,
  input,
}: {
  explorer: Explorer;
  input: RefObject<HTMLInputElement | null>;
}) {
  const listId = useId();
  const [typed, setTyped] = useUrlState("q", text());
  const [regex, setRegex] = useUrlState("regex", flag());
  const [listing, setListing] = useState(false);
  const [active, setActive] = useState(0);
  const [chosen, setChosen] = useState(false);
  const q = useDebounced(typed, 100);
  const query = useApi(
    "/graphs/search",
    { id: explorer.id, q, regex, show: explorer.show },
    { enabled: q !== "" },
  );
  const { hits = [], count = 0 } = query.data ?? {};
  const isCurrent = q === typed && !query.isPlaceholderData && !query.isPending;

  // Enter may come before the answer does.
  useEffect(() => {
    if (!chosen || !isCurrent) return;
    setChosen(false);
    setListing(!hits[active]);
    if (hits[active]) explorer.selectNode(hits[active].name);
  });

  useEffect(() => {
    const focus = (event: globalThis.KeyboardEvent) => {
      if (event.key !== "/" || (event.target as Element).matches("input, textarea, select")) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, [input]);

  const choose = (index: number) => {
    setActive((index + hits.length) % hits.length || 0);
    setChosen(typed !== "");
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") choose(listing ? active : active + (event.shiftKey ? -1 : 1));
    else if (event.key === "Escape" && listing) setListing(false);
    else if (step && listing) setActive((active + step + hits.length) % hits.length || 0);
    else if (step) setListing(true);
    else return;
    event.preventDefault();
  };
  const startList = () => {
    setActive(0);
    setListing(true);
  };

  return (
    <div className={styles.search}>
      <SearchInput
        ref={input}
        label="Find a node"
        placeholder={regex ? "Find by regular expression" : "Find by name, type or tensor  ( / )"}
        role="combobox"
        aria-expanded={listing && typed !== ""}
        aria-controls={listId}
        aria-activedescendant={listId + active}
        invalid={typed !== "" && query.isError}
        value={typed}
        onChange={(value) => {
          setTyped(value);
          startList();
        }}
        onFocus={startList}
        onClick={() => setListing(true)}
        onBlur={() => setListing(false)}
        onKeyDown={onKeyDown}
      />
      <IconButton
        icon={Regex}
        label="Regular expression"
        pressed={regex}
        onClick={() => {
          setRegex(!regex);
          input.current?.focus();
        }}
      />
      {listing && typed && (query.data || query.error) && (
        <div
          id={listId}
          role="listbox"
          className={styles.hits}
          onMouseDown={(event) => event.preventDefault()}
        >
          <Hint role="status">
            {query.error?.message ?? plural(count, "match", "matches")}
            {count > hits.length && `, of which the first ${formatCount(hits.length)} are listed`}
          </Hint>
          {hits.map((hit, index) => (
            <Row
              key={hit.name}
              id={listId + index}
              ref={index === active ? scrollTo : undefined}
              role="option"
              aria-selected={index === active}
              tabIndex={-1}
              title={hit.name}
              colour={hit.colour}
              aside={hit.hidden ? `${hit.op} (hidden)` : hit.op}
              onClick={() => choose(index)}
            >
              {hit.tensor && `tensor ${hit.tensor}`}
            </Row>
          ))}
        </div>
      )}
    </div>
  );
}
