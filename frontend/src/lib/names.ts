/** Search and sort names of runs and tags. */
import { parseRegex } from "./regex";

export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/** Match as a regular expression or as plain text, so that a pasted "loss (train)" finds itself. */
export function matcher(pattern: string): (name: string) => boolean {
  const regex = parseRegex(pattern);
  const plain = pattern.toLowerCase();
  return (name) => name.toLowerCase().includes(plain) || Boolean(regex?.(name));
}

/** A stretch of a name, and when it is cut short: first of all, as a last resort, or never. */
export interface NamePart {
  text: string;
  cut: "first" | "last" | "never";
}

const wordsOf = (name: string) => name.match(/[^\s/_,=-]+[\s/_,=-]*|[\s/_,=-]+/g) ?? [];
/** Cutting a shorter stretch gains little, and it is often the name of the value that follows. */
const MIN_CUT_LENGTH = 9;

const MAX_KEPT_LENGTH = 14;
/** Each may end in an ellipsis, and a name with many cannot be read. */
const MAX_PARTS = 4;

function joined(parts: readonly NamePart[]): NamePart[] {
  const done: NamePart[] = [];
  for (const { text, cut } of parts) {
    if (done.at(-1)?.cut === cut) done[done.length - 1].text += text;
    else done.push({ text, cut });
  }
  return done;
}

/** Split names so that the words which tell one from the others can be kept: those where names that begin alike part. */
export function nameSplitter(names: Iterable<string>): (name: string) => NamePart[] {
  const following = new Map<string, Set<string>>();
  const walk = (name: string) => {
    let start = "";
    return wordsOf(name).map((text): NamePart => {
      const words = following.get(start) ?? new Set();
      following.set(start, words.add(text));
      start += text;
      return { text, cut: words.size > 1 ? "last" : "first" };
    });
  };
  for (const name of names) walk(name);
  return (name) => {
    const words = walk(name);
    // The last of them tell it from its nearest neighbours.
    let room = MAX_KEPT_LENGTH;
    for (let at = words.findLastIndex(({ cut }) => cut === "last"); at >= 0; at--) {
      room -= words[at].text.length;
      if (room >= 0) words[at].cut = "never";
    }
    const isShort = ({ text, cut }: NamePart) => cut === "first" && text.length < MIN_CUT_LENGTH;
    const parts = joined(joined(words).map((part) => (isShort(part) ? { ...part, cut: "last" } : part)));
    if (parts.length <= MAX_PARTS) return parts;
    const start = parts.splice(0, parts.length - MAX_PARTS + 1).map(({ text }) => text);
    return joined([{ text: start.join(""), cut: "last" }, ...parts]);
  };
}

/** At most `length` characters. What does not tell goes first, and then the middle. */
export function shortName(parts: readonly NamePart[], length: number): string {
  let excess = parts.reduce((sum, { text }) => sum + [...text].length, -length);
  const letters = parts.flatMap(({ text, cut: when }) => {
    const own = [...text];
    const cut = when !== "first" ? 0 : Math.min(excess, own.length - 2);
    if (cut <= 0) return own;
    excess -= cut;
    return [...own.slice(0, -cut - 1), "…"];
  });
  if (excess > 0) letters.splice(length >> 1, excess + 1, "…");
  return letters.join("");
}
