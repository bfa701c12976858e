/** Zoom and reset, for those without a wheel. */
import { RotateCcw, ZoomIn, ZoomOut } from "lucide-react";
import { IconButton } from "@/ui";
import type { useCamera } from "./useCamera";

export function CameraButtons({ zoomIn, zoomOut, reset }: ReturnType<typeof useCamera>) {
  return (
    <span style={{ display: "inline-flex" }}>
      <IconButton icon={ZoomIn} label="Zoom in" onClick={zoomIn} />
      <IconButton icon={ZoomOut} label="Zoom out" onClick={zoomOut} />
      <IconButton icon={RotateCcw} label="Reset the camera" onClick={reset} />
    </span>
  );
}
