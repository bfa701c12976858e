/** A training puts the name of Keras's folder before each tag. Links may hold the tag as it was logged. */
export const HALF = /^(train|validation)\//;

/** The tags that a link's tag stands for. */
export function resolveTag(tag: string, known: readonly string[]): string[] {
  const halves = known.includes(tag) ? [] : known.filter((each) => each.replace(HALF, "") === tag);
  return halves.length ? halves : [tag];
}
