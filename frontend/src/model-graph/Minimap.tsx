/** The whole picture in small, with the part in sight marked. Drag in it to move there. */

import { memo, type PointerEvent } from "react";
import type { Size } from "@/lib/hooks";
import { useStore } from "@/lib/store";
import styles from "./canvas.module.css";
import { centredOn } from "./framing";
import { coloursOf } from "./marks";
import type { Colouring, Picture } from "./types";
import type { PanZoom } from "./usePanZoom";

interface MinimapProps {
  picture: Picture;
  colouring: Colouring;
  panZoom: PanZoom;
  viewport: Size;
}

export function Minimap({ picture, colouring, panZoom, viewport }: MinimapProps) {
  const { x, y, k } = useStore(panZoom.transform);
  const [maxWidth, maxHeight] = [Math.min(160, viewport.width / 4), Math.min(200, viewport.height / 3)];
  const scale = Math.min(maxWidth / picture.width, maxHeight / picture.height);
  // A long, thin picture is stretched, or there would be nothing to see or to drag.
  const [width, height] = [Math.max(picture.width * scale, 44), Math.max(picture.height * scale, 32)];
  const moveTo = (event: PointerEvent<SVGSVGElement>) => {
    if (!event.buttons) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const [across, down] = [(event.clientX - left) / width, (event.clientY - top) / height];
    panZoom.jump(centredOn(across * picture.width, down * picture.height, k, viewport));
  };
  return (
    <svg
      role="img"
      aria-label="Minimap"
      className={styles.minimap}
      width={width}
      height={height}
      viewBox={`0 0 ${picture.width} ${picture.height}`}
      preserveAspectRatio="none"
      onPointerDown={moveTo}
      onPointerMove={moveTo}
    >
      <Blocks picture={picture} colouring={colouring} />
      <rect
        className={styles.window}
        x={-x / k}
        y={-y / k}
        width={viewport.width / k}
        height={viewport.height / k}
      />
    </svg>
  );
}

const Blocks = memo(({ picture, colouring }: Pick<MinimapProps, "picture" | "colouring">) => {
  const colourOf = coloursOf(picture.boxes, colouring);
  return picture.boxes.map((box) => {
    const { id, x, y, width, height } = box;
    return (
      <rect key={id} {...{ x, y, width, height }} fill={colourOf(box)} opacity={box.open ? 0.12 : 0.75} />
    );
  });
});
