/** The lanes: their names, and the canvas beside them, which asks only for what is in sight. */
import { ChevronDown, ChevronRight } from "lucide-react";
import {
  type KeyboardEvent,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Schema } from "@/api/client";
import { Facts } from "@/charts";
import { type Draw, PointerCanvas } from "@/charts/PointerCanvas";
import { formatBytes, formatCount, formatNumber } from "@/lib/format";
import { useSame, useSize } from "@/lib/hooks";
import { ARROWS } from "@/lib/keys";
import { useTheme } from "@/state/theme";
import { currentQuery, updateUrl } from "@/state/url";
import { formatUs, useProfileApi } from "../profile";
import { blockAt, blocksOf, neighbour } from "./blocks";
import { paint, type Scene } from "./draw";
import { layOutTracks, ROW, RULER, toggle } from "./layout";
import { asked, timeTicks } from "./time";
import styles from "./timeline.module.css";
import { useGestures } from "./useGestures";
import type { Place, Sought } from "./usePlace";

const BAND = 200; // Pixels. Rows are asked for in bands, so that a small scroll needs no new answer.
const REACH_PIXELS = 4;
const KEYS = "W A S D F M 0 ArrowLeft ArrowRight ArrowUp ArrowDown Escape";

interface Props {
  trace: string;
  timeline: Schema<"Timeline">;
  place: Place;
  sought?: Sought;
  span?: Schema<"SpanDetails">;
  onFit(span: number): void;
}

export function Tracks({ trace, timeline, place, sought, span, onFit }: Props) {
  const { window, toggled, selection } = place;
  const layout = useMemo(() => layOutTracks(timeline, toggled), [timeline, toggled]);
  const scroller = useRef<HTMLDivElement>(null);
  const [measureView, { height }] = useSize();
  const [measureCanvas, { width }] = useSize();
  const [scrollTop, setScrollTop] = useState(0);
  const dark = useTheme() === "dark";

  const band = Math.floor(scrollTop / BAND) * BAND;
  const inSight = (top: number) => top > band - BAND && top < band + height + 2 * BAND;
  const tracks = layout.tracks.filter(
    ({ top, height }) => top + height > band - BAND && inSight(Math.max(top, band)),
  );
  const rows = [...layout.rows].filter(([, top]) => inSight(top)).map(([row]) => row);
  const counter = tracks.filter(({ kind }) => kind === "counter").map(({ index }) => index);
  const params = {
    trace,
    ...sought,
    ...asked(window, width),
    row: rows.length ? rows.slice(0, 400) : [-1],
    counter,
  };
  const query = useProfileApi("/profile/window", useSame(params), width > 0);
  const shown = useMemo(() => {
    const { names = [], blocks, rare, matches, counters = [] } = query.data ?? {};
    const found = matches ? blocksOf(matches, names) : undefined;
    return { blocks: blocksOf(blocks, names), rare: blocksOf(rare, names), matches: found, counters };
  }, [query.data]);

  const scene: Scene = useMemo(
    () => ({ ...shown, layout, timeline, window, scrollTop, dark, span, selection }),
    [shown, layout, timeline, window, scrollTop, dark, span, selection],
  );
  const draw: Draw = useCallback(
    (pen, size) => {
      paint(pen, size, scene);
      return (x, y) => {
        const readout = describe(scene, x, y, size.width);
        return readout && { x, y, readout };
      };
    },
    [scene],
  );
  const gestures = useGestures(scroller, place, layout, (x, y) =>
    place.choose(blockUnder(scene, x, y, width)?.span),
  );

  const ready = height > 0;
  useLayoutEffect(() => {
    if (ready && scroller.current) scroller.current.scrollTop = Number(currentQuery().get("y"));
  }, [ready]);

  // Bring a newly chosen span into sight, once: the user may then scroll or fold it away.
  const revealed = useRef<number>(undefined);
  useEffect(() => {
    if (!span || !ready || !scroller.current || revealed.current === span.span) return;
    const top = layout.rows.get(span.row);
    if (top === undefined)
      return updateUrl({ fold: toggle(toggled, layout.hidden(span.row)?.keys ?? []) }, { replace: true });
    const { scrollTop, clientHeight } = scroller.current;
    if (top < scrollTop + RULER || top + ROW > scrollTop + clientHeight)
      scroller.current.scrollTop = top - clientHeight / 2;
    revealed.current = span.span;
  }, [span, ready, layout, toggled]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const blocks = shown.blocks.filter(({ start, end }) => end >= window[0] && start <= window[1]);
    const first = { row: -1, start_us: window[0], us: window[1] - window[0], span: -1 };
    const next = span
      ? neighbour(blocks, span, ARROWS[event.key])
      : neighbour(blocks, first, ARROWS.ArrowDown);
    if (next) place.choose(next.span);
  };
  const { base } = timeTicks(window, width);

  return (
    <div ref={measureView} className={styles.stage} data-loading={query.isFetching}>
      <div
        ref={scroller}
        className={styles.scroller}
        onScroll={({ currentTarget: { scrollTop } }) => {
          setScrollTop(scrollTop);
          updateUrl({ y: Math.round(scrollTop) || null }, { replace: true });
        }}
      >
        <div className={styles.names} style={{ height: Math.max(height, layout.height) }}>
          <div className={styles.corner}>{base > 0 && `${formatUs(base, 13)} +`}</div>
          {tracks.map(({ key, kind, name, top, height, open }) => {
            const Chevron = open ? ChevronDown : ChevronRight;
            const common = { title: name, "data-kind": kind, style: { top, height } };
            return open === undefined ? (
              <div key={key} {...common}>
                <span>{name}</span>
              </div>
            ) : (
              <button
                key={key}
                type="button"
                aria-expanded={open}
                {...common}
                onClick={() => updateUrl({ fold: toggle(toggled, [key]) })}
              >
                <Chevron size={13} />
                <span>{name}</span>
              </button>
            );
          })}
        </div>
        <div ref={measureCanvas} className={styles.canvas} style={{ height }}>
          <PointerCanvas
            label="Timeline"
            draw={draw}
            tabIndex={0}
            aria-keyshortcuts={KEYS}
            onKeyDown={onKeyDown}
            onDoubleClick={() => place.span !== null && onFit(place.span)}
            {...gestures}
          />
        </div>
      </div>
      {query.error && (
        <p role="alert" className={styles.problem}>
          {query.error.message}
        </p>
      )}
    </div>
  );
}

const timeAt = ({ window: [from, to] }: Scene, x: number, width: number) => from + ((to - from) * x) / width;

function blockUnder(scene: Scene, x: number, y: number, width: number) {
  const place = y + scene.scrollTop;
  const [row] = [...scene.layout.rows].find(([, top]) => place >= top && place < top + ROW) ?? [];
  if (row === undefined || y < RULER) return undefined;
  const reach = timeAt(scene, REACH_PIXELS, width) - scene.window[0];
  const under = (blocks: Scene["blocks"] = [], share = 1) =>
    blockAt(blocks, row, timeAt(scene, x, width), reach * share);
  return under(scene.matches, 0.5) ?? under(scene.rare, 0.5) ?? under(scene.blocks);
}

function describe(scene: Scene, x: number, y: number, width: number) {
  const block = blockUnder(scene, x, y, width);
  if (block) {
    const { name, count, start, end, busy } = block;
    const facts =
      count > 1
        ? { Spans: formatCount(count), Busy: formatUs((end - start) * busy) }
        : { Duration: formatUs(end - start, 4) };
    return (
      <div className={styles.readout}>
        <strong>{count > 1 ? `${name} and others` : name}</strong>
        <Facts facts={facts} />
      </div>
    );
  }
  const track = scene.layout.tracks.findLast(({ top }) => top <= y + scene.scrollTop);
  const samples =
    track?.kind === "counter" && y >= RULER && scene.counters.find(({ counter }) => counter === track.index);
  if (!samples) return undefined;
  const value =
    samples.last[samples.time_us.findLastIndex((time) => Number(time) <= timeAt(scene, x, width))];
  const { name, unit } = scene.timeline.counters[samples.counter];
  if (value === undefined) return undefined;
  return (
    <Facts
      facts={[[name, unit === "bytes" ? formatBytes(Number(value)) : `${formatNumber(value)} ${unit}`]]}
    />
  );
}
