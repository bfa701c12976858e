/** Small general hooks. */
import { useCallback, useEffect, useMemo, useState } from "react";

export interface Size {
  width: number;
  height: number;
}

/** An element's inner size, zero until it is measured: `const [ref, { width }] = useSize()`. */
export function useSize<E extends Element = HTMLDivElement>() {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const ref = useCallback((element: E | null) => {
    if (!element) return;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = element;
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

/** The value once it has stopped changing. */
export function useDebounced<T>(value: T, delayMs = 150): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

/** The same object for as long as its JSON is the same, so that what depends on it is not done again. */
export function useSame<T>(value: T): T {
  const json = useMemo(() => JSON.stringify(value), [value]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: The JSON stands for the value.
  return useMemo(() => value, [json]);
}
