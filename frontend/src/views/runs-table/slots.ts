import { defineSlots } from "@/app/view";
import { NarrowingNote, useFilteredOut } from "./narrowing";

export default defineSlots({ RunListNote: NarrowingNote, useHiddenRuns: useFilteredOut });
