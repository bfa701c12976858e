import { LayoutDashboard } from "lucide-react";
import { lazy } from "react";
import { defineView } from "@/app/view";

export default defineView({
  id: "run",
  title: "Run",
  icon: LayoutDashboard,
  component: lazy(() => import("./RunView")),
});
