/** Changes to notes that the server does not have yet. They outlast views, reloads and an absent server. */
import { ApiError, request, type Schema, send } from "@/api/client";
import { refresh } from "@/api/useApi";
import { createTabStore } from "@/state/storage";

export type Notes = Schema<"Notes">;

export interface Change {
  /** The log folder that it is meant for. Another may be served at this address by the time it is sent. */
  logdir: string;
  runs: readonly string[];
  text?: string;
  hidden?: boolean;
  addLabel?: string;
  removeLabel?: string;
  /** Why the last try failed. */
  problem?: string;
}

const TYPING_MS = 600;
const RETRY_MS = 2000;

export const outbox = createTabStore<readonly Change[]>("notes", []);

export function applied(notes: Notes, { text, hidden, addLabel, removeLabel }: Change): Notes {
  const labels = [...new Set([...notes.labels, ...(addLabel ? [addLabel] : [])])];
  return {
    ...notes,
    text: text ?? notes.text,
    hidden: hidden ?? notes.hidden,
    labels: labels.filter((label) => label !== removeLabel),
  };
}

export const NO_NOTES: Notes = { text: "", labels: [], hidden: false, mark: 0 };

export function enqueue(change: Change): void {
  const typing = change.text !== undefined;
  const outdated = (each: Change) => typing && each.text !== undefined && each.runs[0] === change.runs[0];
  const problem = outbox.get().find(outdated)?.problem;
  outbox.set([...outbox.get().filter((each) => !outdated(each)), { ...change, problem }]);
  sendAfter(typing ? TYPING_MS : 0);
}

export const discardFailed = () => outbox.set(outbox.get().filter((each) => !each.problem));

async function deliver(change: Change): Promise<void> {
  const { logdir, runs, text, hidden, addLabel, removeLabel } = change;
  if ((await request("/status")).logdir !== logdir) throw new Error(`The server no longer shows ${logdir}.`);
  if ((addLabel ?? removeLabel) === undefined)
    return void (await send("PUT", "/notes", { run: runs, text, hidden }));
  // From the server's labels, so that other people's are kept.
  const notes = new Map(Object.entries((await request("/notes")).notes));
  const byLabels = new Map<string, string[]>();
  for (const run of runs) {
    const labels = JSON.stringify(applied(notes.get(run) ?? NO_NOTES, change).labels);
    if (!byLabels.get(labels)?.push(run)) byLabels.set(labels, [run]);
  }
  for (const [labels, run] of byLabels) await send("PUT", "/notes", { run, labels: JSON.parse(labels) });
}

let timer: ReturnType<typeof setTimeout> | undefined;
let sending = Promise.resolve();

/** In order, and one at a time. What was refused stays, and is tried again with the next change. */
async function sendAll(): Promise<void> {
  for (const change of outbox.get()) {
    try {
      await deliver(change);
      await refresh("/notes");
      outbox.set(outbox.get().filter((each) => each !== change));
    } catch (error) {
      const problem = error instanceof Error ? error.message : String(error);
      const away = error instanceof ApiError && (error.status === 0 || error.status >= 500);
      outbox.set(outbox.get().map((each) => (away || each === change ? { ...each, problem } : each)));
      if (away) return sendAfter(RETRY_MS);
    }
  }
}

export function sendAfter(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(() => (sending = sending.then(sendAll)), ms);
}

sendAfter(0);
addEventListener("beforeunload", (event) => void (outbox.get().length && event.preventDefault()));
