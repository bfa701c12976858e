/** Whether a run is going, and how far it has come. */
import { CircleCheck, CirclePause, CirclePlay, CircleX, Workflow } from "lucide-react";
import { formatAge, formatCount, formatDuration } from "@/lib/format";
import { createStore, useStore } from "@/lib/store";
import { MODEL_KINDS } from "@/views/graphs/view";
import styles from "./runs.module.css";
import type { Run } from "./useRuns";

const ICONS = { running: CirclePlay, finished: CircleCheck, failed: CircleX, stopped: CirclePause };
const TICK_MS = 30_000;
const QUIET_SECONDS = 60;

const ticks = createStore(0);
setInterval(() => ticks.set(ticks.get() + 1), TICK_MS);

/** The time since a wall time, which keeps up with the clock. */
export function Age({ time }: { time: number }) {
  useStore(ticks);
  return formatAge(time);
}

/** A folder that holds only model files is a run, but nothing was trained in it. */
export const isTraining = ({ format, state, kinds }: Run) =>
  format !== "graph" &&
  !(state === "stopped" && kinds.length > 0 && kinds.every((kind) => MODEL_KINDS.includes(kind)));

/** An estimate of minutes needs no seconds. */
const roundedUp = (seconds: number) => (seconds > 60 ? 60 * Math.ceil(seconds / 60) : Math.ceil(seconds));

/** The state, and while there is more to do, the progress. */
export function stateText(run: Run): string {
  if (!isTraining(run)) return "model files";
  const { state, progress, seconds_left } = run;
  const share = progress !== null && state !== "finished" ? ` ${Math.floor(100 * Number(progress))}%` : "";
  const left =
    seconds_left !== null && state === "running"
      ? `, ${formatDuration(roundedUp(Number(seconds_left)))} left`
      : "";
  return state + share + left;
}

export function StateIcon({ run }: { run: Run }) {
  const Icon = isTraining(run) ? ICONS[run.state] : Workflow;
  return (
    <span className={styles.icon} data-state={isTraining(run) && run.state} title={stateText(run)}>
      <Icon size={12} />
    </span>
  );
}

/** One line. It has room for the time left while points arrive, or else for the time since the last. */
export function RunState({ run }: { run: Run }) {
  useStore(ticks);
  const isQuiet = Date.now() / 1000 - run.updated >= QUIET_SECONDS;
  const showsTimeLeft = run.state === "running" && run.seconds_left !== null && !isQuiet;
  const step = run.last_step === null ? "" : ` · step ${formatCount(run.last_step)}`;
  return (
    <small
      className={styles.state}
      title={`${stateText(run)}${step} · last written ${formatAge(run.updated)}`}
    >
      <StateIcon run={run} />
      <span>
        {stateText(showsTimeLeft ? run : { ...run, seconds_left: null })}
        <span>{step}</span>
        {!showsTimeLeft && <span>{` · ${formatAge(run.updated)}`}</span>}
      </span>
    </small>
  );
}
