/** Browser notifications, for a user who has asked for them. */
import { createStore, useStore } from "@/lib/store";

const KEY = "mindview.notify";

/** Browsers offer them only on HTTPS and localhost. */
const available = window.isSecureContext && "Notification" in window;

function storedAsOff(): boolean {
  try {
    return localStorage.getItem(KEY) === "0";
  } catch {
    return false;
  }
}

function current(off = storedAsOff()): "on" | "off" | "blocked" | "unavailable" {
  if (!available) return "unavailable";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && !off ? "on" : "off";
}

const state = createStore(current());

export const useNotifications = () => useStore(state);

export async function toggleNotifications(): Promise<void> {
  const off = state.get() === "on";
  if (!off) await Notification.requestPermission();
  state.set(current(off));
  localStorage.setItem(KEY, off ? "0" : "1");
}

/** Tabs that give the same `tag` show one notification between them. */
export function notify(title: string, body: string, tag: string, onClick: () => void): void {
  if (current() !== "on") return;
  try {
    new Notification(title, { body, tag }).onclick = () => {
      window.focus();
      onClick();
    };
  } catch {
    // Phones allow them only from a service worker. The tab's title still tells.
  }
}
