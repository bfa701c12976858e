/** Complete the names of columns and tags in an expression. */

const MAX_SUGGESTIONS = 8;
const WORD = "[^\\s<>=!~≠≤≥&|()[\\],\"'`“‘]";
const RESERVED = /^(?:and|or|not|in|contains|true|false|nan|-?inf|[-+]?[\d_.]+(?:e[-+]?\d*)?)$/i;

/** A name as an expression must spell it. */
export function quoteName(name: string): string {
  return new RegExp(`^${WORD}+$`).test(name) && !RESERVED.test(name)
    ? name
    : `\`${name.replaceAll("`", "``")}\``;
}

/** The names that the word ending at the caret could be, and where that word starts. */
export function suggest(text: string, caret: number, names: readonly string[]) {
  const unquoted = text
    .slice(0, caret)
    .replace(/"[^"]*"|'[^']*'|`[^`]*`/g, (quoted) => " ".repeat(quoted.length));
  const word = new RegExp(`\`[^\`]*$|${WORD}*$`).exec(unquoted)?.[0] ?? "";
  const [start, part] = [caret - word.length, word.replace("`", "").toLowerCase()];
  const midWord = new RegExp(`^${WORD}`).test(text.slice(caret));
  if (
    !word ||
    midWord ||
    /["']/.test(unquoted.slice(0, start)) ||
    RESERVED.test(word) ||
    names.includes(word)
  ) {
    return { start, suggestions: [] };
  }
  const offset = (name: string) => name.toLowerCase().indexOf(part);
  const found = names
    .filter((name) => offset(name) >= 0)
    .sort((a, b) => Math.sign(offset(a)) - Math.sign(offset(b)));
  return { start, suggestions: found.slice(0, MAX_SUGGESTIONS).map(quoteName) };
}
