/** Map values to pixels and back. */
import type { Range } from "@/lib/numbers";

export interface Scale {
  /** On a log scale, zero and negative values lie infinitely far below. */
  (value: number): number;
  invert(pixel: number): number;
  domain: Range;
  log: boolean;
}

const identity = (value: number) => value;
const logarithm = (value: number) => Math.log10(Math.max(value, 0));
const power = (exponent: number) => 10 ** exponent;

export function makeScale(domain: Range, [from, to]: Range, log = false): Scale {
  const [forward, back] = log ? [logarithm, power] : [identity, identity];
  const low = forward(domain[0]);
  const span = forward(domain[1]) - low;
  return Object.assign((value: number) => from + ((forward(value) - low) / span) * (to - from), {
    invert: (pixel: number) => back(low + ((pixel - from) / (to - from)) * span),
    domain,
    log,
  });
}
