/** The timeline, with its search, and below it what has been chosen. */
import { Maximize2, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, use, useEffect, useEffectEvent } from "react";
import { apiQuery, queryClient } from "@/api/useApi";
import { useDebounced } from "@/lib/hooks";
import { updateUrl } from "@/state/url";
import { Empty, IconButton, QueryGate, Spacer, Toolbar } from "@/ui";
import { formatUs, stretchOf, type Trace, useProfileApi, Version, windowOn } from "../profile";
import { RangePanel, SpanPanel } from "./panels";
import { Search } from "./Search";
import { Tracks } from "./Tracks";
import { zoomed } from "./time";
import styles from "./timeline.module.css";
import { isTyping } from "./useGestures";
import { usePlace, useSought } from "./usePlace";

export function Timeline({ trace, picker }: { trace: Trace; picker: ReactNode }) {
  const place = usePlace(trace);
  const sought = useDebounced(useSought(trace));
  const version = use(Version);
  const lanes = useProfileApi("/profile/timeline", { trace: trace.name });
  const details = useProfileApi(
    "/profile/span",
    { trace: trace.name, span: place.span ?? 0 },
    place.span !== null,
  );
  const span = place.span === null ? undefined : details.data;

  /** Choose a span, and zoom to it with room around it. */
  const fit = async (span: number, margin = 1.5) => {
    const found = await queryClient
      .fetchQuery(apiQuery("/profile/span", { trace: trace.name, span }, version))
      .catch(() => {});
    updateUrl({ span, range: null, ...(found && windowOn(stretchOf(found), margin)) });
  };

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (isTyping(event)) return;
    const chosen = place.selection?.time ?? (span && stretchOf(span));
    if (event.key === "Escape") place.choose();
    else if (event.key === "0") place.reset();
    else if (event.code === "KeyF" && chosen) updateUrl(windowOn(chosen, 0.15));
    else if (event.code === "KeyM") place.select({ time: span ? stretchOf(span) : place.window });
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  return (
    <>
      <Toolbar>
        {picker}
        <Search sought={sought} chosen={place.span} onFit={fit} />
        <Spacer />
        <span className={styles.zoom}>
          <output aria-label="Length of the window" aria-live="off">
            {formatUs(place.window[1] - place.window[0])}
          </output>
          <IconButton
            icon={ZoomIn}
            label="Zoom in"
            tooltip="Zoom in (W)"
            onClick={() => place.move((window) => zoomed(window, 0.5))}
          />
          <IconButton
            icon={ZoomOut}
            label="Zoom out"
            tooltip="Zoom out (S)"
            onClick={() => place.move((window) => zoomed(window, 2))}
          />
          <IconButton icon={Maximize2} label="Whole trace" tooltip="Whole trace (0)" onClick={place.reset} />
        </span>
      </Toolbar>
      <QueryGate query={lanes}>
        {(timeline) =>
          timeline.lanes.length ? (
            <>
              <Tracks
                trace={trace.name}
                {...{ timeline, place, sought, span }}
                onFit={(span) => fit(span, 0.15)}
              />
              {place.selection ? (
                <RangePanel trace={trace.name} selection={place.selection} onClose={() => place.choose()} />
              ) : place.span !== null ? (
                <SpanPanel query={details} onFit={fit} onClose={() => place.choose()} />
              ) : (
                <Hints />
              )}
            </>
          ) : (
            <Empty title="This trace has no spans" />
          )
        }
      </QueryGate>
    </>
  );
}

const HINTS = [
  ["W S", "or Ctrl+wheel zoom"],
  ["A D", "or drag pan"],
  ["Click", "or arrows choose a span"],
  ["F", "fits it"],
  ["Shift+drag", "or M sum a range"],
];

function Hints() {
  return (
    <p className={styles.hints}>
      {HINTS.map(([keys, what]) => (
        <span key={keys}>
          <kbd>{keys}</kbd> {what}
        </span>
      ))}
    </p>
  );
}
