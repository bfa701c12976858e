/** Start the page. */
import "@fontsource-variable/inter/wght.css";
import "./ui/tokens.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { settleWhenQuiet } from "./api/settled";
import { watchStatus } from "./api/status";
import { prefetch, queryClient } from "./api/useApi";
import { App } from "./app/App";
import { RunsProvider } from "./runs/RunsProvider";
import { ErrorBoundary } from "./ui";

// Ask before the first render, side by side, for what every view starts from.
settleWhenQuiet();
watchStatus();
prefetch("/trainings");
prefetch("/table/columns");
prefetch("/tags");
prefetch("/notes");

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <ErrorBoundary name="The page">
      <RunsProvider>
        <App />
      </RunsProvider>
    </ErrorBoundary>
  </QueryClientProvider>,
);
