/** Save the page's state under a name, and open or delete what was saved. */

import { Check, Trash2 } from "lucide-react";
import { type FormEvent, useState } from "react";
import { type Schema, send } from "@/api/client";
import { useApi } from "@/api/useApi";
import { findView } from "@/app/registry";
import { formatTime } from "@/lib/format";
import { ReadOnlyNotice, SaveProblem } from "@/notes/SaveProblem";
import { useDraft } from "@/notes/useDraft";
import { useReadOnlyReason, useSave } from "@/notes/useSave";
import { navigate, toSearch, useSearch } from "@/state/url";
import { Button, IconButton, QueryGate, TextInput } from "@/ui";
import styles from "./saved.module.css";

const MAX_NAME_CHARS = 100;

export default function SavedViews({ onOpen }: { onOpen(): void }) {
  const views = useApi("/views");
  const query = useSearch();
  const locked = useReadOnlyReason() !== undefined;
  const [name, setName] = useDraft("view name");
  const save = useSave("/views", (name: string) => send("PUT", "/views", { name, query }));
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate(name, { onSuccess: () => setName("") });
  };
  return (
    <section aria-label="Saved views" className={styles.panel}>
      <h2>Saved views</h2>
      <form onSubmit={submit}>
        <TextInput
          label="View name"
          placeholder="Name this view"
          autoFocus
          maxLength={MAX_NAME_CHARS}
          disabled={locked}
          value={name}
          onChange={setName}
        />
        <Button type="submit" variant="primary" disabled={!name.trim() || save.isPending}>
          {views.data?.views.some((view) => view.name === name.trim()) ? "Replace" : "Save"}
        </Button>
      </form>
      <ReadOnlyNotice />
      <SaveProblem error={save.error} />
      <QueryGate query={views}>
        {({ views }) =>
          views.length ? (
            <ul>
              {views.map((view) => (
                <Entry key={view.name} view={view} locked={locked} onOpen={onOpen} />
              ))}
            </ul>
          ) : (
            <p className={styles.none}>
              A view keeps the open page with its runs, filters, colours and chart settings, for everyone who
              uses this server.
            </p>
          )
        }
      </QueryGate>
    </section>
  );
}

function Entry({ view, locked, onOpen }: { view: Schema<"SavedView">; locked: boolean; onOpen(): void }) {
  const { name, updated } = view;
  const query = new URLSearchParams(view.query);
  const href = toSearch(query);
  const current = href === toSearch(new URLSearchParams(useSearch()));
  const [asking, setAsking] = useState(false);
  const remove = useSave<void>("/views", () => send("DELETE", "/views", { name }));
  return (
    <li>
      <a
        href={href || "./"}
        aria-current={current}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          navigate(href);
          onOpen();
        }}
      >
        <strong>{name}</strong>
        <small>
          {[findView(query.get("view") ?? "")?.title, formatTime(updated)].filter(Boolean).join(" · ")}
        </small>
      </a>
      {current && <Check size={14} aria-label="Open now" />}
      {asking ? (
        <Button
          variant="danger"
          small
          autoFocus
          onBlur={() => setAsking(false)}
          onClick={() => remove.mutate()}
        >
          Delete
        </Button>
      ) : (
        <IconButton
          icon={Trash2}
          label={`Delete ${name}`}
          tooltip="Delete"
          small
          disabled={locked}
          onClick={() => setAsking(true)}
        />
      )}
      <SaveProblem error={remove.error} />
    </li>
  );
}
