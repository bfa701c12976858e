/**
 * Pack one bit for each name into about 1.2 bits, with no need to know the other names when reading it back.
 *
 * A plain bitmap would shift when a run is added or deleted. This is a ribbon retrieval table: each name
 * hashes to a window of the table and a mask, and the table is solved so that their parity is the name's bit.
 * A name that was not packed reads as an arbitrary bit.
 */

const WINDOW = 32;
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const DIGIT_BITS = 6;

export function hash(name: string, seed: number): number {
  let state = seed;
  for (let index = 0; index < name.length; index++) {
    state = Math.imul(state ^ name.charCodeAt(index), 0x9e3779b1);
    state ^= state >>> 15;
  }
  state = Math.imul(state, 0x85ebca6b);
  return (state ^ (state >>> 13)) >>> 0;
}

/** The table's size seeds the hashes, so a larger table is also a fresh try. */
function equation(name: string, size: number) {
  return { start: hash(name, size) % (size - WINDOW + 1), mask: hash(name, ~size) | 1 };
}

function parity(table: Uint8Array, start: number, mask: number): number {
  let bit = 0;
  for (let offset = 0; offset < WINDOW; offset++) bit ^= table[start + offset] & (mask >>> offset);
  return bit & 1;
}

/** Gaussian elimination on a band matrix. */
function solve(names: readonly string[], isOn: (name: string) => boolean, size: number) {
  const masks = new Int32Array(size);
  const table = new Uint8Array(size);
  for (const name of names) {
    let { start, mask } = equation(name, size);
    let bit = Number(isOn(name));
    while (mask && masks[start]) {
      mask ^= masks[start];
      bit ^= table[start];
      for (; mask && !(mask & 1); mask >>>= 1) start++;
    }
    if (!mask && bit) return undefined;
    if (mask) [masks[start], table[start]] = [mask, bit];
  }
  for (let row = size - 1; row >= 0; row--) table[row] ^= parity(table, row, masks[row] & ~1);
  return table;
}

export function pack(names: readonly string[], isOn: (name: string) => boolean): string {
  for (let length = Math.ceil((names.length * 1.08 + WINDOW) / DIGIT_BITS); ; length += 1 + (length >> 6)) {
    const table = solve(names, isOn, length * DIGIT_BITS);
    if (!table) continue;
    const digit = (index: number) =>
      table
        .subarray(index * DIGIT_BITS, (index + 1) * DIGIT_BITS)
        .reduce((sum, bit, at) => sum | (bit << at), 0);
    return Array.from({ length }, (_, index) => DIGITS[digit(index)]).join("");
  }
}

export function unpack(packed: string): ((name: string) => boolean) | undefined {
  const size = packed.length * DIGIT_BITS;
  if (size < WINDOW || !/^[\w-]+$/.test(packed)) return undefined;
  const table = new Uint8Array(size).map(
    (_, at) => (DIGITS.indexOf(packed[Math.floor(at / DIGIT_BITS)]) >> (at % DIGIT_BITS)) & 1,
  );
  return (name) => {
    const { start, mask } = equation(name, size);
    return parity(table, start, mask) === 1;
  };
}
