/** Move through the timeline by mouse, wheel and keys. */
import { type PointerEvent, type RefObject, useEffect, useRef } from "react";
import { pointerIn } from "@/charts";
import { clamp, type Range } from "@/lib/numbers";
import { type Layout, RULER } from "./layout";
import { panned, zoomed } from "./time";
import type { Place } from "./usePlace";

const DRAG_PIXELS = 4;
const TAP = 0.22; // How far one press moves, and a held key in HELD_MS.
const HELD_MS = 70;
const HOLD_AFTER_MS = 160;

/** By their places on the keyboard, so that they work in any layout. */
const MOVES: Record<string, (window: Range, amount: number, pivot: number) => Range> = {
  KeyW: (window, amount, pivot) => zoomed(window, Math.exp(-2 * amount), pivot),
  KeyS: (window, amount, pivot) => zoomed(window, Math.exp(2 * amount), pivot),
  KeyA: (window, amount) => panned(window, -amount / 2),
  KeyD: (window, amount) => panned(window, amount / 2),
};

export const isTyping = ({ target, ctrlKey, metaKey, altKey }: KeyboardEvent) =>
  ctrlKey ||
  metaKey ||
  altKey ||
  (target instanceof Element && target.matches("input, select, textarea, dialog *"));

interface Drag {
  x: number;
  y: number;
  window: Range;
  scrollTop: number;
  selects: boolean;
  moved: boolean;
}

/** Gives the canvas's handlers. `onClick` gets a press that did not move. */
export function useGestures(
  scroller: RefObject<HTMLElement | null>,
  { window: shown, move, select }: Place,
  layout: Layout,
  onClick: (x: number, y: number) => void,
) {
  const pivot = useRef(0.5);
  const drag = useRef<Drag>(undefined);

  useEffect(() => {
    const element = scroller.current;
    const held = new Map<string, number>();
    let frame = 0;
    const keepMoving = (last: number) => {
      frame = requestAnimationFrame((now) => {
        for (const [code, since] of held) {
          const amount = (TAP * Math.min(now - last, HELD_MS)) / HELD_MS / 2;
          if (now - since > HOLD_AFTER_MS) move((window) => MOVES[code](window, amount, pivot.current));
        }
        if (held.size) keepMoving(now);
      });
    };
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: false };
    const onKeyDown = (event: KeyboardEvent) => {
      if (!MOVES[event.code] || event.repeat || isTyping(event)) return;
      move((window) => MOVES[event.code](window, TAP, pivot.current));
      held.set(event.code, performance.now());
      cancelAnimationFrame(frame);
      keepMoving(performance.now());
    };
    const onWheel = (event: WheelEvent) => {
      const sideways = event.shiftKey
        ? event.deltaX || event.deltaY
        : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
      if (event.ctrlKey || event.metaKey)
        move((window) => zoomed(window, Math.exp(clamp(event.deltaY, -40, 40) / 100), pivot.current));
      else if (sideways) move((window) => panned(window, sideways / 1000));
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKeyDown, options);
    addEventListener("keyup", ({ code }) => held.delete(code), options);
    addEventListener("blur", () => held.clear(), options);
    element?.addEventListener("wheel", onWheel, options);
    return () => {
      listening.abort();
      cancelAnimationFrame(frame);
    };
  }, [scroller, move]);

  const lanesBetween = (...ys: number[]): Range | undefined => {
    const [low, high] = [Math.min(...ys), Math.max(...ys)];
    const lanes = layout.tracks.filter(
      ({ kind, top, height }) => kind === "lane" && top + height > low && top < high,
    );
    return lanes.length ? [lanes[0].index, lanes[lanes.length - 1].index] : undefined;
  };

  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      const { x, y } = pointerIn(event);
      const scrollTop = scroller.current?.scrollTop ?? 0;
      drag.current = { x, y, window: shown, scrollTop, selects: event.shiftKey || y < RULER, moved: false };
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      const { x, y } = pointerIn(event);
      const width = event.currentTarget.clientWidth;
      const from = drag.current;
      pivot.current = x / width;
      if (!from || !scroller.current) return;
      from.moved ||= Math.hypot(x - from.x, y - from.y) > DRAG_PIXELS;
      if (!from.moved) return;
      if (from.selects) {
        const [start, end] = from.window;
        const timeAt = (pixel: number) => start + ((end - start) * clamp(pixel, 0, width)) / width;
        const lanes =
          from.y < RULER ? undefined : lanesBetween(from.y + from.scrollTop, y + scroller.current.scrollTop);
        select({ time: [timeAt(Math.min(x, from.x)), timeAt(Math.max(x, from.x))], lanes });
      } else {
        move(() => panned(from.window, (from.x - x) / width));
        scroller.current.scrollTop = from.scrollTop + from.y - y;
      }
    },
    onPointerUp() {
      if (drag.current?.moved === false) onClick(drag.current.x, drag.current.y);
      drag.current = undefined;
    },
    onPointerCancel() {
      drag.current = undefined;
    },
  };
}
