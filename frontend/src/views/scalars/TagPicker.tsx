/** Choose one scalar tag, or several. */

import { useState } from "react";
import { formatCount } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { matcher } from "@/lib/names";
import { useTags } from "@/runs/tags";
import { Button, Checkbox, Dialog, MenuItem, SearchInput, Spacer } from "@/ui";
import { derivedTag } from "./charts";
import styles from "./scalars.module.css";
import { useDerived } from "./settings";

const MAX_LISTED = 200;

interface TagPickerProps {
  title: string;
  initial?: readonly string[];
  most: number;
  onPick(tags: readonly string[]): void;
  onClose(): void;
}

export function TagPicker({ title, initial = [], most, onPick, onClose }: TagPickerProps) {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState(initial);
  const derived = useDerived()[0].map(derivedTag);
  const matching = [...new Set([...initial, ...derived, ...(useTags("scalar").all ?? [])])].filter(
    matcher(search),
  );
  const finish = (tags: readonly string[]) => {
    onClose();
    onPick(tags);
  };
  const footer = most > 1 && (
    <>
      <span className={styles.hint}>
        {chosen.length} chosen, of at most {most}
      </span>
      <Spacer />
      <Button onClick={() => setChosen([...new Set([...chosen, ...matching])].slice(0, most))}>
        Add all listed
      </Button>
      <Button variant="primary" disabled={!chosen.length} onClick={() => finish(chosen)}>
        Pin chart
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <SearchInput
        label="Find a tag"
        placeholder="Find a tag (regex)"
        className={styles.whole}
        value={search}
        onChange={setSearch}
      />
      <div className={styles.choices} role={most > 1 ? undefined : "menu"}>
        {matching.slice(0, MAX_LISTED).map((tag) =>
          most > 1 ? (
            <Checkbox
              key={tag}
              label={tag}
              checked={chosen.includes(tag)}
              disabled={chosen.length >= most && !chosen.includes(tag)}
              onChange={(on) => setChosen(toggled(chosen, tag, on))}
            />
          ) : (
            <MenuItem key={tag} onClick={() => finish([tag])}>
              {tag}
            </MenuItem>
          ),
        )}
        {matching.length > MAX_LISTED && (
          <p className={styles.hint}>Search to see the other {formatCount(matching.length - MAX_LISTED)}.</p>
        )}
        {!matching.length && <p className={styles.hint}>No tag matches.</p>}
      </div>
    </Dialog>
  );
}
