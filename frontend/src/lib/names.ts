/** Search and sort names of runs and tags. */
import { parseRegex } from "./regex";

export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/** Match as a regular expression or as plain text, so that a pasted "loss (train)" finds itself. */
export function matcher(pattern: string): (name: string) => boolean {
  const regex = parseRegex(pattern);
  const plain = pattern.toLowerCase();
  return (name) => name.toLowerCase().includes(plain) || Boolean(regex?.(name));
}

/** A stretch of a name. One that is not `telling` may be cut short. */
export interface NamePart {
  text: string;
  telling: boolean;
}

const wordsOf = (name: string) => name.match(/[^\s/_,=-]+[\s/_,=-]*|[\s/_,=-]+/g) ?? [];
/** Cutting a shorter stretch gains little, and it is often the name of the value that follows. */
const MIN_CUT_LENGTH = 9;

/** Split names so that the words which tell one from the others can be kept: those where names that begin alike part. */
export function nameSplitter(names: Iterable<string>): (name: string) => NamePart[] {
  const following = new Map<string, Set<string>>();
  const walk = (name: string) => {
    let start = "";
    return wordsOf(name).map((word) => {
      const words = following.get(start) ?? new Set();
      following.set(start, words.add(word));
      start += word;
      return { text: word, telling: words.size > 1 };
    });
  };
  for (const name of names) walk(name);
  const merged = (parts: NamePart[]) =>
    parts.reduce<NamePart[]>((done, part) => {
      const last = done.at(-1);
      return last?.telling === part.telling
        ? done.with(-1, { ...last, text: last.text + part.text })
        : done.concat(part);
    }, []);
  return (name) =>
    merged(
      merged(walk(name)).map(({ text, telling }) => ({
        text,
        telling: telling || text.length < MIN_CUT_LENGTH,
      })),
    );
}

/** At most `length` characters. What does not tell goes first, and then the middle. */
export function shortName(parts: readonly NamePart[], length: number): string {
  let excess = parts.reduce((sum, { text }) => sum + [...text].length, -length);
  const letters = parts.flatMap(({ text, telling }) => {
    const own = [...text];
    const cut = telling ? 0 : Math.min(excess, own.length - 2);
    if (cut <= 0) return own;
    excess -= cut;
    return [...own.slice(0, -cut - 1), "…"];
  });
  if (excess > 0) letters.splice(length >> 1, excess + 1, "…");
  return letters.join("");
}
