/** What a view wants the tab's title to begin with, so that it shows while the user is elsewhere. */
import { createStore } from "@/lib/store";

export const titleNote = createStore("");
