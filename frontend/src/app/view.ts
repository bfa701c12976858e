/** What a folder under views/ declares to the shell. */
import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

export interface View {
  /** The value of `?view=`. */
  id: string;
  title: string;
  icon: LucideIcon;
  /** Its place in the navigation, lowest first. Without one, only links lead to it. See `SECTION_STARTS` in Navigation. */
  order?: number;
  /** It has data when a run holds one of these kinds. */
  kinds?: readonly string[];
  /** Or it says so itself; undefined means not known yet. With neither, it has data when there are runs. */
  useHasData?(): boolean | undefined;
  runSidebar?: boolean;
  component: ComponentType;
}

export interface Slots {
  HeaderItem?: ComponentType;
  RunBadge?: ComponentType<{ run: string }>;
  /** A line above the run list. */
  RunListNote?: ComponentType;
  /** Undefined means not known yet: no run is listed until it is. */
  useHiddenRuns?(): Iterable<string> | undefined;
}

export const defineView = (view: View) => view;
export const defineSlots = (slots: Slots) => slots;
