import { Table2 } from "lucide-react";
import { lazy } from "react";
import { defineView } from "@/app/view";

export default defineView({
  id: "runs",
  title: "Runs",
  icon: Table2,
  order: 20,
  kinds: ["scalar", "hparams", "lineage"],
  component: lazy(() => import("./RunsView")),
});
