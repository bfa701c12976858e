/** An orthographic camera that circles the origin, with z up. */
import type { Size } from "@/lib/hooks";
import { clamp } from "@/lib/numbers";
import type { Codec } from "@/state/url";

export interface Camera {
  /** Degrees around the z axis. */
  yaw: number;
  /** Degrees above the ground: at 90, x points right and y up. */
  pitch: number;
  zoom: number;
  /** How far the origin is moved from the picture's centre, in lengths of its shorter side. */
  right: number;
  down: number;
}

export type Vector = readonly [x: number, y: number, z: number];
/** Pixels from the top left, and nearness to the viewer. */
export type Projected = [x: number, y: number, nearness: number];

export const FROM_ABOVE: Camera = { yaw: 0, pitch: 90, zoom: 1, right: 0, down: 0 };
export const OBLIQUE: Camera = { ...FROM_ABOVE, yaw: 30, pitch: 28 };

const MIN_ZOOM = 0.3;
const MAX_ZOOM = 500;
const KEYS = ["yaw", "pitch", "zoom", "right", "down"] as const;

export function turned(camera: Camera, yaw: number, pitch: number): Camera {
  return { ...camera, yaw: (camera.yaw + yaw) % 360, pitch: clamp(camera.pitch + pitch, -90, 90) };
}

/** The place given in the units of `right` and `down` stays where it is. */
export function zoomed(camera: Camera, factor: number, right = 0, down = 0): Camera {
  const zoom = clamp(camera.zoom * factor, MIN_ZOOM, MAX_ZOOM);
  const change = zoom / camera.zoom;
  return {
    ...camera,
    zoom,
    right: right + (camera.right - right) * change,
    down: down + (camera.down - down) * change,
  };
}

export function cameraCodec(home: Camera): Codec<Camera> {
  const spell = (camera: Camera) => KEYS.map((key) => Number(camera[key].toFixed(3))).join();
  return {
    parse([value = ""]) {
      const numbers = value.split(",").map(Number);
      if (numbers.length !== KEYS.length || !numbers.every(Number.isFinite)) return home;
      const [yaw, pitch, zoom, right, down] = numbers;
      return { yaw, pitch: clamp(pitch, -90, 90), zoom: clamp(zoom, MIN_ZOOM, MAX_ZOOM), right, down };
    },
    format: (camera) => (spell(camera) === spell(home) ? [] : [spell(camera)]),
  };
}

/** `unit` is the pixels that a length of 1 takes before zooming. */
export function projector(camera: Camera, { width, height }: Size, unit: number) {
  const [yaw, pitch] = [camera.yaw, camera.pitch].map((degrees) => (degrees * Math.PI) / 180);
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [
    Math.cos(yaw),
    Math.sin(yaw),
    Math.cos(pitch),
    Math.sin(pitch),
  ];
  const [side, scale] = [Math.min(width, height), unit * camera.zoom];
  const [left, top] = [width / 2 + camera.right * side, height / 2 + camera.down * side];
  return (x: number, y: number, z: number): Projected => {
    const away = x * sinYaw + y * cosYaw;
    return [
      left + scale * (x * cosYaw - y * sinYaw),
      top - scale * (away * sinPitch + z * cosPitch),
      z * sinPitch - away * cosPitch,
    ];
  };
}

export type Project = ReturnType<typeof projector>;
