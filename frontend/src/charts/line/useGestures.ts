/** Point, zoom and pan by mouse, touch and keyboard. */
import {
  type ComponentProps,
  type KeyboardEvent,
  type PointerEvent,
  useEffect,
  useEffectEvent,
  useState,
} from "react";
import { clamp } from "@/lib/numbers";
import type { Frame } from "../frame";
import { cursor } from "./cursor";
import { type Figure, focusedTraces, type Zoom } from "./model";
import type { Point } from "./outline";
import { dragged, moved } from "./zoom";

const KEY_ZOOM = 2;
const KEY_PAN_SHARE = 0.25;
/** Arrow keys cross a chart in at most this many presses. */
const KEY_STOPS = 60;
const WHEEL_PIXELS_PER_DOUBLING = 250;

interface Drag {
  from: Point;
  to: Point;
  /** Set when panning: the frame at the start. */
  panning?: Frame;
}

interface Chart {
  id: string;
  element: HTMLElement | null;
  figure: Figure;
  frame: Frame;
  onZoom(zoom: Zoom | undefined): void;
}

/** The next point to the right (1) or left (-1) of a pixel, as an x. */
function nextStop({ figure, frame }: Chart, from: number, direction: number): number | undefined {
  const least = (frame.right - frame.left) / KEY_STOPS;
  let [best, shortest] = [undefined as number | undefined, Infinity];
  for (const trace of focusedTraces(figure)) {
    for (const x of trace.x) {
      const distance = (frame.x(x) - from) * direction;
      const inSight = x >= frame.x.domain[0] && x <= frame.x.domain[1];
      if (inSight && distance >= least && distance < shortest) [best, shortest] = [x, distance];
    }
  }
  return best;
}

export function useGestures(chart: Chart) {
  const { id, element, figure, frame, onZoom } = chart;
  const [drag, setDrag] = useState<Drag>();
  const middle = (frame.left + frame.right) / 2;

  const locate = ({ clientX, clientY }: { clientX: number; clientY: number }): Point => {
    const { left = 0, top = 0 } = element?.getBoundingClientRect() ?? {};
    return [
      clamp(clientX - left, frame.left + 0.01, frame.right - 0.01),
      clamp(clientY - top, frame.top, frame.bottom),
    ];
  };
  const point = (x: number | undefined, top = frame.top) =>
    x !== undefined && cursor.set({ chart: id, xLabel: figure.xLabel, x, top });
  const leave = () => cursor.get()?.chart === id && cursor.set(undefined);
  const slide = (zoom: Zoom | undefined) => zoom && onZoom({ ...zoom, y: figure.zoom?.y });

  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (!event.ctrlKey && !event.altKey && !event.metaKey) return;
    event.preventDefault();
    slide(moved(frame, locate(event)[0], 2 ** (event.deltaY / WHEEL_PIXELS_PER_DOUBLING)));
  });
  useEffect(() => {
    // React's own wheel listeners are passive, and so cannot stop the page from zooming.
    const listen = (event: WheelEvent) => onWheel(event);
    element?.addEventListener("wheel", listen, { passive: false });
    return () => element?.removeEventListener("wheel", listen);
  }, [element]);

  function onPointerMove(event: PointerEvent) {
    const to = locate(event);
    if (drag) setDrag({ ...drag, to });
    if (drag?.panning) slide(moved(drag.panning, 0, 1, drag.from[0] - to[0]));
    else point(frame.x.invert(to[0]), to[1]);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== element || event.ctrlKey || event.metaKey || event.altKey) return;
    const now = cursor.get();
    const at = now?.chart === id ? frame.x(now.x) : undefined;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const factor = { "+": 1 / KEY_ZOOM, "=": 1 / KEY_ZOOM, "-": KEY_ZOOM }[event.key];
    if (direction && event.shiftKey)
      slide(moved(frame, 0, 1, direction * KEY_PAN_SHARE * (frame.right - frame.left)));
    else if (direction) point(nextStop(chart, at ?? middle - direction * frame.right, direction));
    else if (factor) slide(moved(frame, at ?? middle, factor));
    else if (event.key === "0") onZoom(undefined);
    else return;
    event.preventDefault();
  }

  const surface: ComponentProps<"canvas"> = {
    onPointerMove,
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const from = locate(event);
      point(frame.x.invert(from[0]), from[1]);
      setDrag({ from, to: from, panning: event.shiftKey ? frame : undefined });
    },
    onPointerUp(event) {
      const zoom = drag && !drag.panning && dragged(frame, drag.from, locate(event));
      if (zoom) onZoom(zoom);
    },
    onLostPointerCapture: () => setDrag(undefined),
    onPointerCancel: leave,
    // A finger leaves as it lifts, and the tooltip is then still wanted.
    onPointerLeave: (event) => event.pointerType !== "touch" && leave(),
    onDoubleClick: () => onZoom(undefined),
  };
  return { drag: drag?.panning ? undefined : drag, surface, keyboard: { onKeyDown, onBlur: leave } };
}
