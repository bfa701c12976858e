/** Draw a figure as a stand-alone SVG for print: black on white, with axis titles and a legend. */

import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { formatCount } from "@/lib/format";
import { nameSplitter, shortName } from "@/lib/names";
import { Axes } from "../Axes";
import { layOut, textWidth } from "../frame";
import { axesOf } from "./domain";
import { draw } from "./drawing";
import type { Figure } from "./model";
import { pathData } from "./outline";

const [WIDTH, CHART_HEIGHT, MARGIN] = [640, 380, 14];
const FONT_SIZE = 13;
const LINE_HEIGHT = 19;
const SAMPLE_WIDTH = 30;
const MAX_LEGEND_ENTRIES = 60;
const MAX_LABEL_LENGTH = 72;
const MARGINS = { left: MARGIN, top: MARGIN + 10, right: MARGIN, bottom: 0 };
const COLORS = { grid: "#e8e8e8", axis: "#222222", text: "#222222" };

/** XML has no way to write control characters. */
const printable = (text: string) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

function Picture({ figure, note }: { figure: Figure; note: string }) {
  const partsOf = nameSplitter(figure.traces.map(({ label }) => label));
  const short = (text: string, length = MAX_LABEL_LENGTH) => printable(shortName(partsOf(text), length));
  const [x, y] = axesOf(figure);
  [x.title, y.title] = [short(figure.xTitle ?? figure.xLabel), short(figure.title, 52)];
  const frame = layOut(x, y, WIDTH, CHART_HEIGHT, MARGINS, FONT_SIZE);
  const { left, top, right, bottom } = frame;
  const { shapes, notices } = draw(figure, frame);
  const entries = figure.traces
    .slice(0, MAX_LEGEND_ENTRIES)
    .map(({ label, color, dash }) => ({ label, color, dash }));
  const rest = figure.traces.length - entries.length;
  if (rest) entries.push({ label: `and ${formatCount(rest)} more`, color: "none", dash: undefined });
  const entryWidth =
    SAMPLE_WIDTH + 16 + Math.max(...entries.map(({ label }) => textWidth(short(label), FONT_SIZE - 1)));
  const columns = Math.max(1, Math.min(entries.length, Math.floor((WIDTH - 2 * MARGIN) / entryWidth)));
  const legendLeft = Math.max(
    MARGIN,
    Math.min(left + right - columns * entryWidth, 2 * (WIDTH - columns * entryWidth)) / 2,
  );
  const height = CHART_HEIGHT + MARGIN + Math.ceil(entries.length / columns) * LINE_HEIGHT;
  return (
    <svg
      width={WIDTH}
      height={height}
      viewBox={`0 0 ${WIDTH} ${height}`}
      fontFamily="Helvetica, Arial, sans-serif"
      fontSize={FONT_SIZE}
      fill={COLORS.text}
    >
      <title>{printable(figure.title)}</title>
      <rect width={WIDTH} height={height} fill="#ffffff" />
      <Axes frame={frame} colors={COLORS} />
      <clipPath id="plot">
        <rect x={left} y={top} width={right - left} height={bottom - top} />
      </clipPath>
      <g clipPath="url(#plot)" strokeLinejoin="round">
        {shapes.map(({ color, opacity, width, dash, draw: outline }, index) => (
          <path
            // biome-ignore lint/suspicious/noArrayIndexKey: It is rendered once.
            key={index}
            d={pathData(outline)}
            {...(width
              ? {
                  fill: "none",
                  stroke: color,
                  strokeOpacity: opacity,
                  strokeWidth: width,
                  strokeDasharray: dash?.join(" "),
                }
              : { fill: color, fillOpacity: opacity })}
          />
        ))}
      </g>
      <text x={right} y={top - 7} textAnchor="end" fontSize={FONT_SIZE - 2} fill="#666666">
        {[note, ...notices].filter(Boolean).join(";  ")}
      </text>
      {entries.map(({ label, color, dash }, index) => (
        <g
          key={label}
          transform={`translate(${legendLeft + (index % columns) * entryWidth} ${CHART_HEIGHT + MARGIN + Math.floor(index / columns) * LINE_HEIGHT})`}
        >
          <path
            d={`M0 0h${SAMPLE_WIDTH - 6}`}
            stroke={color}
            strokeWidth={2}
            strokeDasharray={dash?.join(" ")}
          />
          <text x={SAMPLE_WIDTH} y={4} fontSize={FONT_SIZE - 1}>
            {short(label)}
          </text>
        </g>
      ))}
    </svg>
  );
}

/** `note` says how the lines were made, such as their smoothing. */
export function toSvg(figure: Figure, note: string): string {
  const holder = document.createElement("div");
  const root = createRoot(holder);
  flushSync(() => root.render(<Picture figure={figure} note={note} />));
  const source = new XMLSerializer().serializeToString(holder.firstChild as SVGElement);
  root.unmount();
  return source;
}
