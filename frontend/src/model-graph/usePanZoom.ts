/** Pan and zoom an SVG by mouse, wheel and touch, and keep what matters in sight when the picture changes. */

import { select } from "d3-selection";
import type { Size } from "@/lib/hooks";
import "d3-transition";
import { ZoomTransform, zoom } from "d3-zoom";
import { type RefObject, useLayoutEffect, useMemo, useRef } from "react";
import { createStore } from "@/lib/store";
import { initialTransform, keepInPlace, showBox, type Transform } from "./framing";
import type { GraphView } from "./types";

const ANIMATION_MS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 220;

export type PanZoom = ReturnType<typeof usePanZoom>;

/** Inside a page that scrolls, the wheel zooms only together with Ctrl. */
export function usePanZoom(svg: RefObject<SVGSVGElement | null>, inPage: boolean) {
  const panZoom = useMemo(() => {
    const transform = createStore<Transform>({ x: 0, y: 0, k: 1 });
    const behaviour = zoom<SVGSVGElement, unknown>()
      .scaleExtent([0.02, 4])
      .clickDistance(4)
      .filter((event) =>
        event.type === "wheel" ? !event.shiftKey && (event.ctrlKey || !inPage) : !event.button,
      )
      .on("zoom", (event) => transform.set(event.transform));
    const element = () => select(svg.current as SVGSVGElement);
    const toD3 = ({ k, x, y }: Transform) => new ZoomTransform(k, x, y);
    const animated = () => element().transition().duration(ANIMATION_MS);
    const jump = (to: Transform) => element().call(behaviour.transform, toD3(to));
    const pan = (dx: number, dy: number) =>
      jump({ k: transform.get().k, x: transform.get().x - dx, y: transform.get().y - dy });
    return {
      transform,
      jump,
      pan,
      animate: (to: Transform) => animated().call(behaviour.transform, toD3(to)),
      zoomBy: (factor: number) => animated().call(behaviour.scaleBy, factor),
      attach() {
        element()
          .call(behaviour)
          .on("dblclick.zoom", null)
          .on("wheel.pan", (event) => event.shiftKey && pan(0, event.deltaY || event.deltaX), {
            passive: true,
          });
      },
    };
  }, [svg, inPage]);
  useLayoutEffect(() => panZoom.attach(), [panZoom]);
  return panZoom;
}

export function useFraming(panZoom: PanZoom, view: GraphView, viewport: Size): void {
  const last = useRef<GraphView>(undefined);
  useLayoutEffect(() => {
    const previous = last.current;
    if (!viewport.width || !viewport.height || previous === view) return;
    last.current = view;
    const { picture } = view;
    const selectedIn = (which?: GraphView) => which?.picture.boxes.find((box) => box.id === view.selected);
    const [before, after] = [selectedIn(previous), selectedIn(view)];
    const sameRoot = previous?.root === view.root;
    if (sameRoot && before && after) {
      const transform = keepInPlace(before, after, panZoom.transform.get());
      if (before.x !== after.x || before.y !== after.y || before.width !== after.width)
        panZoom.jump(transform);
      const isNew = before.open !== after.open || (previous.selected !== view.selected && !after.open);
      if (isNew) panZoom.animate(showBox(after, transform, viewport));
    } else if (!sameRoot || after || previous.picture.height !== picture.height) {
      const closed = picture.boxes.filter((box) => !box.open);
      const transform = initialTransform(picture, closed.toSorted((a, b) => a.y - b.y)[0], viewport);
      panZoom.jump(after ? showBox(after, transform, viewport) : transform);
    }
  }, [panZoom, view, viewport]);
}
