/** How the landscapes are drawn. All cards share it. */
import { OBLIQUE } from "@/orbit/camera";

export const SURFACE_CAMERA = { home: OBLIQUE, turns: true, wheelNeedsCtrl: true };

export const MODES = [
  { value: "contour", label: "Contour" },
  { value: "heat", label: "Heat map" },
  { value: "3d", label: "3D" },
] as const;

export interface Look {
  mode: (typeof MODES)[number]["value"];
  bands: number;
  log: boolean;
  showPath: boolean;
}
