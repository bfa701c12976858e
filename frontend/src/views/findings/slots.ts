import { lazy } from "react";
import { defineSlots } from "@/app/view";

export default defineSlots({
  HeaderItem: lazy(() => import("./HeaderItem")),
  RunBadge: lazy(() => import("./FindingsBadge")),
});
