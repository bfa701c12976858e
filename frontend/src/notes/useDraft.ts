/** Text that was typed but not confirmed. It is there again when its field is. */
import { useStore } from "@/lib/store";
import { createTabStore } from "@/state/storage";

const drafts = createTabStore<Record<string, string>>("drafts", {});

export function useDraft(key: string) {
  return [
    useStore(drafts)[key] ?? "",
    (text: string) => drafts.set({ ...drafts.get(), [key]: text }),
  ] as const;
}
