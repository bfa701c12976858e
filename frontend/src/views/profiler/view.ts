import { Gauge } from "lucide-react";
import { lazy } from "react";
import { useApi } from "@/api/useApi";
import { defineView } from "@/app/view";

export default defineView({
  id: "profiler",
  title: "Profiler",
  icon: Gauge,
  order: 35,
  useHasData() {
    const { data, error } = useApi("/profile/list");
    return data ? data.profiles.length > 0 : error ? false : undefined;
  },
  component: lazy(() => import("./ProfilerView")),
});
