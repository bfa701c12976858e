/** Shade a landscape's surface with three.js. */

import {
  AmbientLight,
  BufferGeometry,
  Color,
  DirectionalLight,
  DoubleSide,
  Float32BufferAttribute,
  Mesh,
  MeshLambertMaterial,
  OrthographicCamera,
  Scene,
  WebGLRenderer,
} from "three";
import type { Size } from "@/lib/hooks";
import type { Project, Vector } from "@/orbit/camera";
import { colorOf } from "./marks";
import { resampled, type Terrain } from "./terrain";

const MESH_SIDE = 64;
const DEPTH = 4; // More than any corner's distance from the origin.

// Browsers allow few WebGL contexts, so all cards share one and copy its picture.
let renderer: WebGLRenderer | undefined;
const material = new MeshLambertMaterial({ vertexColors: true, side: DoubleSide });

export function meshOf(terrain: Terrain, locate: (x: number, y: number, height: number) => Vector): Mesh {
  const { xs, ys, heights } = resampled(terrain, MESH_SIDE);
  const [positions, colors, triangles]: number[][] = [[], [], []];
  heights.forEach((height, index) => {
    const [i, j] = [index % xs.length, Math.floor(index / xs.length)];
    positions.push(...locate(xs[i], ys[j], height || 0));
    colors.push(...new Color(colorOf(height || 0)).toArray());
    const [left, below, across] = [index - 1, index - xs.length, index - xs.length - 1];
    // A loss that is not finite leaves a hole.
    if (i && j && Number.isFinite(height + heights[left] + heights[below] + heights[across]))
      triangles.push(across, below, index, across, index, left);
  });
  const geometry = new BufferGeometry()
    .setIndex(triangles)
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colors, 3));
  geometry.computeVertexNormals();
  return new Mesh(geometry, material);
}

/** The picture is valid until the next call. */
export function shade(mesh: Mesh, project: Project, { width, height }: Size): HTMLCanvasElement {
  renderer ??= new WebGLRenderer({ alpha: true, antialias: true });
  renderer.setDrawingBufferSize(width, height, devicePixelRatio);

  // The camera's matrix comes from `project`, so the surface and what is drawn over it cannot disagree.
  const clip = (...point: Vector) => {
    const [x, y, nearness] = project(...point);
    return [(2 * x) / width - 1, 1 - (2 * y) / height, -nearness / DEPTH];
  };
  const origin = clip(0, 0, 0);
  const axes = [clip(1, 0, 0), clip(0, 1, 0), clip(0, 0, 1)];
  const camera = new OrthographicCamera();
  camera.projectionMatrix.fromArray([
    ...axes.flatMap((axis) => [...axis.map((value, row) => value - origin[row]), 0]),
    ...origin,
    1,
  ]);
  const sun = new DirectionalLight(0xffffff, 1.5);
  sun.position.set(-0.6, -0.9, 1.6);
  renderer.render(new Scene().add(mesh, sun, new AmbientLight(0xffffff, 2)), camera);
  mesh.geometry.dispose(); // Uploading it anew is quick, and leaves nothing to free when a card goes.
  return renderer.domElement;
}
