/** Write a selection of runs as a few short URL values, and read it back. */
import { pack, unpack } from "./packed";

const MAX_NAMES_LENGTH = 600;
const MAX_PACKED_LENGTH = 3000;
/** Each halves the chance that a name which was not there passes for a chosen one. */
const MAX_CHECKS = 24;

/** At most one key is used; none means every run. */
export type Selection = {
  /** Only these runs. One empty name stands for none. */
  run: readonly string[];
  /** All but these, so runs that start later join. */
  hide: readonly string[];
  /** "TIME.BITS.CHECK.CHECK…": a packed choice among the runs that had started by TIME. */
  runs: string | null;
};

interface Known {
  name: string;
  started: number;
  /** Links that were made before it had its name hold these. */
  folders: readonly string[];
}

export const EVERY_RUN: Selection = { run: [], hide: [], runs: null };

function fits(names: readonly string[]): boolean {
  return new URLSearchParams(names.map((name) => ["hide", name])).toString().length <= MAX_NAMES_LENGTH;
}

export function readSelection({ run, hide, runs }: Selection): (run: Known) => boolean {
  const [time, ...tables] = runs?.split(".") ?? [];
  const [isOn, ...checks] = tables.map(unpack);
  if (isOn) {
    const passes = (name: string) =>
      isOn(name) && checks.every((check, index) => check?.(`${index} ${name}`));
    return ({ name, folders, started }) =>
      started <= Number(time) && (checks.length ? [name] : folders).some(passes);
  }
  const names = new Set(run.length ? run : hide);
  const named = (name: string) => names.has(name);
  return ({ name, folders }) =>
    run.length ? named(name) || folders.some(named) : !named(name) && !folders.every(named);
}

/** With `open`, prefer the form that lets later runs join. */
export function writeSelection(all: readonly Known[], chosen: ReadonlySet<string>, open: boolean): Selection {
  const names = all.map(({ name }) => name);
  const run = names.filter((name) => chosen.has(name));
  const hide = names.filter((name) => !chosen.has(name));
  if (!run.length) return { ...EVERY_RUN, run: [""] };
  if (!hide.length || (open && fits(hide))) return { ...EVERY_RUN, hide };
  if (fits(run)) return { ...EVERY_RUN, run };
  const time = Math.ceil(all.reduce((latest, { started }) => Math.max(latest, started), 0));
  let runs = `${time}.${pack(names, (name) => chosen.has(name))}`;
  // A run that is copied in later may have started before TIME, and reads as any bit. So every check must pass too.
  for (let index = 0; index < MAX_CHECKS; index++) {
    const check = pack(
      run.map((name) => `${index} ${name}`),
      () => true,
    );
    if (index && runs.length + check.length >= MAX_PACKED_LENGTH) break;
    runs += `.${check}`;
  }
  return { ...EVERY_RUN, runs };
}
