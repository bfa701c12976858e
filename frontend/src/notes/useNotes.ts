/** The notes, labels and hiding of runs, with the changes that are still on their way to the server. */
import { useMemo } from "react";
import { useStatus } from "@/api/status";
import { useApi } from "@/api/useApi";
import { useStore } from "@/lib/store";
import { applied, type Change, enqueue, NO_NOTES, outbox } from "./outbox";

export type { Notes } from "./outbox";

export const MAX_NOTE_CHARS = 10_000;
export const MAX_LABEL_CHARS = 64;

export function useNotes() {
  const { data, error } = useApi("/notes");
  const changes = useStore(outbox);
  return useMemo(() => {
    const byRun = new Map(Object.entries(data?.notes ?? {}));
    for (const change of changes) {
      for (const run of change.runs) byRun.set(run, applied(byRun.get(run) ?? NO_NOTES, change));
    }
    return {
      ready: data !== undefined,
      error,
      of: (run: string) => byRun.get(run) ?? NO_NOTES,
      hidden: [...byRun].flatMap(([run, notes]) => (notes.hidden ? run : [])),
      labels: [...new Set([...byRun.values()].flatMap((notes) => notes.labels))].sort(),
    };
  }, [data, error, changes]);
}

/** A way to change these runs' notes, and those of their changes to `fields` that are not saved yet. */
export function useChangeNotes(runs: readonly string[], ...fields: (keyof Change)[]) {
  const logdir = useStatus()?.logdir ?? "";
  const unsaved = useStore(outbox).filter(
    (each) => fields.some((field) => each[field] !== undefined) && runs.includes(each.runs[0]),
  );
  return {
    change: (change: Partial<Change>) => enqueue({ ...change, logdir, runs }),
    unsaved,
    problem: unsaved.find((each) => each.problem)?.problem,
  };
}
