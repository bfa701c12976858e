/** A camera kept in the URL, which the pointer and the keyboard steer. */
import { type ComponentProps, useCallback, useMemo, useRef } from "react";
import { ARROWS } from "@/lib/keys";
import { currentQuery, text, updateUrl, useUrlState } from "@/state/url";
import { type Camera, cameraCodec, turned, zoomed } from "./camera";

const KEY = "camera";
const DEGREES_PER_PIXEL = 0.4;
const PIXELS_PER_KEY = 24;
const ZOOM_PER_KEY = 1.25;
const CLICK_SLACK_PIXELS = 4;

interface Options {
  home: Camera;
  /** Otherwise dragging moves the picture, as it does with Shift. */
  turns: boolean;
  /** For a picture in a page that scrolls. */
  wheelNeedsCtrl?: boolean;
}

/** Spread `controls` on a PointerCanvas. */
export function useCamera({ home, turns, wheelNeedsCtrl }: Options) {
  const [spelled] = useUrlState(KEY, text());
  const codec = useMemo(() => cameraCodec(home), [home]);
  const camera = useMemo(() => codec.parse([spelled]), [codec, spelled]);
  const change = useCallback(
    (next: (now: Camera) => Camera) =>
      updateUrl({ [KEY]: codec.format(next(codec.parse(currentQuery().getAll(KEY)))) }),
    [codec],
  );
  const drag = useRef({ x: 0, y: 0, travelled: 0 });

  const steer = (element: Element, x: number, y: number, shift: boolean) => {
    const side = Math.min(element.clientWidth, element.clientHeight);
    change((now) =>
      turns && !shift
        ? turned(now, x * DEGREES_PER_PIXEL, y * DEGREES_PER_PIXEL)
        : { ...now, right: now.right + x / side, down: now.down + y / side },
    );
  };
  const zoom = (factor: number) => change((now) => zoomed(now, factor));
  const reset = () => change(() => home);

  // React's own wheel listeners are passive, and cannot stop the page from scrolling.
  const ref = useCallback(
    (element: HTMLCanvasElement) => {
      const onWheel = (event: WheelEvent) => {
        if (wheelNeedsCtrl && !event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        const { clientWidth: width, clientHeight: height } = element;
        const side = Math.min(width, height);
        const [right, down] = [(event.offsetX - width / 2) / side, (event.offsetY - height / 2) / side];
        change((now) => zoomed(now, Math.exp(-event.deltaY / 400), right, down));
      };
      element.addEventListener("wheel", onWheel, { passive: false });
      return () => element.removeEventListener("wheel", onWheel);
    },
    [change, wheelNeedsCtrl],
  );

  const controls: ComponentProps<"canvas"> = {
    ref,
    tabIndex: 0,
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { x: event.clientX, y: event.clientY, travelled: 0 };
    },
    onPointerMove({ currentTarget, pointerId, isPrimary, clientX, clientY, shiftKey }) {
      if (!isPrimary || !currentTarget.hasPointerCapture(pointerId)) return;
      const [x, y] = [clientX - drag.current.x, clientY - drag.current.y];
      const travelled = drag.current.travelled + Math.hypot(x, y);
      drag.current = { x: clientX, y: clientY, travelled };
      if (travelled > CLICK_SLACK_PIXELS) steer(currentTarget, x, y, shiftKey);
    },
    onKeyDown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const arrow = ARROWS[event.key];
      if (arrow)
        steer(event.currentTarget, arrow[0] * PIXELS_PER_KEY, arrow[1] * PIXELS_PER_KEY, event.shiftKey);
      else if (event.key === "+" || event.key === "=") zoom(ZOOM_PER_KEY);
      else if (event.key === "-") zoom(1 / ZOOM_PER_KEY);
      else if (event.key === "0") reset();
      else return;
      event.preventDefault();
    },
  };
  return {
    camera,
    controls,
    zoomIn: () => zoom(ZOOM_PER_KEY),
    zoomOut: () => zoom(1 / ZOOM_PER_KEY),
    reset,
    wasDragged: useCallback(() => drag.current.travelled > CLICK_SLACK_PIXELS, []),
  };
}
