/** Join findings that are one event, and tell which events are new. */
import type { Finding } from "./kinds";

/** The first is where it began. */
export type Event = readonly [first: Finding, ...others: Finding[]];

export function eventsOf(findings: readonly Finding[]): Event[] {
  const events = new Map<string, [Finding, ...Finding[]]>();
  for (const finding of findings) {
    const key = `${finding.event} ${finding.run}`;
    if (!events.get(key)?.push(finding)) events.set(key, [finding]);
  }
  return [...events.values()];
}

/** Spikes and non-finite values can happen again. A trend is one event, though its step moves as the log grows. */
export function isSame(one: Finding, other: Finding): boolean {
  if (one.run !== other.run || one.kind !== other.kind || one.job !== other.job) return false;
  if (one.kind !== "spike" && one.kind !== "non_finite") return true;
  const [start, end] = [one.step, one.last_step ?? one.step].sort((a, b) => a - b);
  return other.step <= end && start <= Math.max(other.step, other.last_step ?? 0);
}
