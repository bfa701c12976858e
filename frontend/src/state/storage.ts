/** The browser's storage, which a page in a frame may be denied. */
import { createStore } from "@/lib/store";

export function storage(kind: "localStorage" | "sessionStorage" = "localStorage"): Storage | undefined {
  try {
    return window[kind];
  } catch {
    return undefined;
  }
}

/** A store whose value outlasts a reload of this tab. */
export function createTabStore<T>(name: string, initial: T) {
  const key = `mindview.${name}:${location.pathname}`;
  const store = createStore<T>(JSON.parse(storage("sessionStorage")?.getItem(key) ?? "null") ?? initial);
  store.subscribe(() => storage("sessionStorage")?.setItem(key, JSON.stringify(store.get())));
  return store;
}
