/** A landscape as a surface that can be turned. This is the only way to three.js. */
import { scaleLinear } from "d3-scale";
import { useCallback, useMemo } from "react";
import { type Draw, type Pen, PointerCanvas, strokeLine } from "@/charts/PointerCanvas";
import { formatNumber } from "@/lib/format";
import { type Project, projector, type Vector } from "@/orbit/camera";
import { useCamera } from "@/orbit/useCamera";
import { token } from "@/state/theme";
import { SURFACE_CAMERA } from "./look";
import { COLOR_BAR_WIDTH, drawColorBar, drawMarks, type Place, pointFinder } from "./marks";
import { meshOf, shade } from "./mesh";
import type { Terrain } from "./terrain";

/** The landscape fills a box from -1 to 1 in x and y, and from -TOP to TOP in z. */
const TOP = 0.6;

const boxScale = (extent: [number, number]) => scaleLinear(extent, [-1, 1]);

export default function Surface3D({ terrain, label }: { terrain: Terrain; label: string }) {
  const { camera, controls } = useCamera(SURFACE_CAMERA);
  const { mesh, locate } = useMemo(() => {
    const [across, along] = [terrain.xExtent, terrain.yExtent].map(boxScale);
    const locate = (x: number, y: number, height: number): Vector => [
      across(x),
      along(y),
      TOP * (2 * height - 1),
    ];
    return { mesh: meshOf(terrain, locate), locate };
  }, [terrain]);

  const draw: Draw = useCallback(
    (pen, size) => {
      const room = { ...size, width: Math.max(1, size.width - COLOR_BAR_WIDTH) };
      const project = projector(camera, room, Math.min(room.width / 3.5, room.height / 2.7));
      const place: Place = ({ x, y, loss }) => {
        const height = terrain.heightOf(loss);
        return project(...locate(x, y, Number.isNaN(height) ? 1 : height));
      };
      drawBox(pen, terrain, project);
      pen.drawImage(shade(mesh, project, room), 0, 0, room.width, room.height);
      // Over the surface, as a checkpoint's own loss can lie below the plane's.
      drawMarks(pen, terrain, place);
      drawColorBar(pen, size, terrain);
      return pointFinder(terrain, place);
    },
    [camera, terrain, mesh, locate],
  );
  return <PointerCanvas label={label} draw={draw} {...controls} />;
}

/** The floor and the two far walls, with ticks along the near edges. */
function drawBox(pen: Pen, terrain: Terrain, project: Project): void {
  const [nearX, nearY] = [project(1, 0, 0), project(0, 1, 0)].map(([, , nearness]) =>
    nearness > 0 ? 1 : -1,
  );
  const color = token("--border-strong");
  const line = (...points: Vector[]) =>
    strokeLine(
      pen,
      points.map((point) => project(...point)),
      color,
      0.75,
    );
  const write = (text: string, ...point: Vector) => {
    const [left, top] = project(...point);
    pen.fillText(text, left, top);
  };
  pen.fillStyle = token("--text-muted");
  pen.textAlign = "center";
  line(
    [nearX, -nearY, TOP],
    [nearX, -nearY, -TOP],
    [nearX, nearY, -TOP],
    [-nearX, nearY, -TOP],
    [-nearX, nearY, TOP],
  );
  for (const z of [-TOP, -TOP / 2, 0, TOP / 2, TOP])
    line([nearX, -nearY, z], [-nearX, -nearY, z], [-nearX, nearY, z]);
  const [across, along] = [terrain.xExtent, terrain.yExtent].map(boxScale);
  for (const tick of across.ticks(4)) {
    line([across(tick), nearY, -TOP], [across(tick), -nearY, -TOP], [across(tick), -nearY, TOP]);
    write(formatNumber(tick), across(tick), 1.17 * nearY, -TOP);
  }
  for (const tick of along.ticks(4)) {
    line([nearX, along(tick), -TOP], [-nearX, along(tick), -TOP], [-nearX, along(tick), TOP]);
    write(formatNumber(tick), 1.17 * nearX, along(tick), -TOP);
  }
  write("x", 0, 1.45 * nearY, -TOP);
  write("y", 1.45 * nearX, 0, -TOP);
}
