/** Light or dark: the system's choice until the user makes one. */

import { createStore, useStore } from "@/lib/store";
import { storage } from "./storage";

export type Theme = "light" | "dark";

const KEY = "mindview.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (systemDark.matches ? "dark" : "light");

function preferred(): Theme {
  const saved = storage()?.getItem(KEY);
  return saved === "light" || saved === "dark" ? saved : systemTheme();
}

const theme = createStore(preferred());

function apply(next: Theme): void {
  document.documentElement.dataset.theme = next;
  theme.set(next);
}

apply(theme.get());
systemDark.addEventListener("change", () => apply(preferred()));

export function toggleTheme(): void {
  const next = theme.get() === "dark" ? "light" : "dark";
  if (next === systemTheme()) storage()?.removeItem(KEY);
  else storage()?.setItem(KEY, next);
  apply(next);
}

export const useTheme = () => useStore(theme);

/** A design token's value in the current theme, for drawing on a canvas. */
export function token(name: `--${string}`): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}
