/** Grid lines, tick labels and titles, as SVG. */
import { type Frame, textWidth } from "./frame";

const THEME = { grid: "var(--grid)", axis: "var(--border-strong)", text: "var(--text-muted)" };

const crisp = (pixel: number) => Math.floor(pixel) + 0.5;

export function Axes({ frame, colors = THEME }: { frame: Frame; colors?: typeof THEME }) {
  const { width, left, top, right, bottom, x, y, xTicks, yTicks, xTitle, yTitle, fontSize } = frame;
  const across = yTicks.map(({ value }) => `M${left} ${crisp(y(value))}H${right}`);
  const down = xTicks.map(({ value }) => `M${crisp(x(value))} ${top}V${bottom}`);
  const stubs = xTicks.map(({ value }) => `M${crisp(x(value))} ${bottom}v4`);
  return (
    <g fontSize={fontSize} fill={colors.text}>
      <path d={[...across, ...down].join("")} stroke={colors.grid} fill="none" />
      <path
        d={`M${crisp(left)} ${top}V${crisp(bottom)}H${right}${stubs.join("")}`}
        stroke={colors.axis}
        fill="none"
      />
      {yTicks.map(({ value, label }) => (
        <text key={value} x={left - 6} y={y(value) + fontSize * 0.35} textAnchor="end">
          {label}
        </text>
      ))}
      {xTicks.map(({ value, label }) => (
        <text
          key={value}
          x={Math.min(x(value), width - 2 - textWidth(label, fontSize) / 2)}
          y={bottom + fontSize + 5}
          textAnchor="middle"
        >
          {label}
        </text>
      ))}
      <g textAnchor="middle">
        {xTitle && (
          <text x={(left + right) / 2} y={bottom + 2 * fontSize + 11}>
            {xTitle}
          </text>
        )}
        {yTitle && (
          <text transform={`translate(${fontSize + 4} ${(top + bottom) / 2}) rotate(-90)`}>{yTitle}</text>
        )}
      </g>
    </g>
  );
}
