/** Save what a canvas draws, overlays included, as a file that needs no stylesheet. */
import { savePng, saveSvg } from "@/lib/save";
import { token } from "@/state/theme";

const MARGIN = 20;
const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linejoin",
  "paint-order",
  "opacity",
  "font-size",
  "font-weight",
  "text-anchor",
];

function create(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

export async function savePicture(drawing: SVGGElement, name: string, type: "svg" | "png"): Promise<void> {
  const copy = drawing.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((original, index) => {
    copies[index].removeAttribute("class");
    const style = getComputedStyle(original);
    for (const property of PAINT) copies[index].setAttribute(property, style.getPropertyValue(property));
  });
  // A tooltip holds a raw name, which can have characters that XML forbids.
  for (const tooltip of copy.querySelectorAll("title")) tooltip.remove();
  const bounds = drawing.getBBox();
  const [x, y] = [bounds.x - MARGIN, bounds.y - MARGIN];
  const [width, height] = [bounds.width, bounds.height].map((side) => Math.ceil(side + 2 * MARGIN));
  const font = "Inter, Helvetica, Arial, sans-serif";
  const svg = create("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-family": font });
  svg.append(create("rect", { x, y, width, height, fill: token("--bg") }), copy);
  await (type === "svg" ? saveSvg : savePng)(svg, `${name}.${type}`);
}
