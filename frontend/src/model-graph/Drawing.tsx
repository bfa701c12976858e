/** The boxes and arrows of a picture, as SVG. Each box has its id in `data-box`, for the canvas to act on. */
import { memo, useId } from "react";
import styles from "./drawing.module.css";
import { type Chip, chipsOf, coloursOf, MARK_COLOURS } from "./marks";
import { type Arrow, type Box, type Colouring, isGroup, type Picture } from "./types";

// The server sizes boxes for these.
const BAND = 24;
const LINE = 15;
const RADIUS = 6;

interface DrawingProps {
  picture: Picture;
  selected: string | null;
  colouring: Colouring;
}

export const Drawing = memo(({ picture, selected, colouring }: DrawingProps) => {
  const tip = useId();
  const { boxes, arrows } = picture;
  const colourOf = coloursOf(boxes, colouring);
  const dimming = boxes.some((box) => box.marks.lit);
  // Each open group, and whether it is shaded: they alternate by depth.
  const opened = new Map<string, boolean>();
  for (const box of boxes) if (box.open) opened.set(box.id, !opened.get(box.parent));
  const isNear = (arrow: Arrow) =>
    [arrow.tail, arrow.head].some((end) => end === selected && !opened.has(end));
  const toneOf = (arrow: Arrow) => {
    if (arrow.marks.includes("boundary")) return "boundary";
    return isNear(arrow) || arrow.marks.includes("lit") ? "near" : "plain";
  };
  const common = (box: Box) => ({
    "data-box": box.id,
    "data-selected": box.id === selected || undefined,
    "data-shaded": opened.get(box.id),
    "data-dim": (dimming && !box.marks.lit) || undefined,
    transform: `translate(${box.x} ${box.y})`,
    color: colourOf(box),
  });
  return (
    <g className={styles.drawing}>
      {["plain", "near", "boundary"].map((tone) => (
        <marker
          key={tone}
          id={tip + tone}
          viewBox="0 0 8 8"
          refX={7.5}
          refY={4}
          orient="auto"
          markerUnits="userSpaceOnUse"
          markerWidth={8}
          markerHeight={8}
        >
          <path d="M0 0.8L8 4L0 7.2z" className={styles.tip} data-tone={tone} color={MARK_COLOURS.boundary} />
        </marker>
      ))}
      {boxes.map(
        (box) =>
          box.open && (
            <rect
              key={box.id}
              {...common(box)}
              className={styles.frame}
              width={box.width}
              height={box.height}
              rx={10}
            />
          ),
      )}
      {arrows.map((arrow) => {
        const lit = arrow.marks.includes("lit");
        if (arrow.detached && !isNear(arrow) && !lit) return null;
        return (
          <g key={`${arrow.tail} ${arrow.head} ${arrow.path}`} data-dim={(dimming && !lit) || undefined}>
            <path
              d={arrow.path}
              className={styles.arrow}
              data-tone={toneOf(arrow)}
              color={MARK_COLOURS.boundary}
              strokeDasharray={arrow.control ? "4 3" : undefined}
              markerEnd={arrow.tip ? `url(#${tip}${toneOf(arrow)})` : undefined}
            />
            {arrow.caption && (
              <text
                x={arrow.caption.x}
                y={arrow.caption.y}
                textAnchor={arrow.caption.anchor}
                className={styles.caption}
              >
                {arrow.caption.text}
              </text>
            )}
          </g>
        );
      })}
      {boxes.map((box) => (
        <g key={box.id} {...common(box)} className={styles.box} data-kind={box.kind} data-open={box.open}>
          <title>{isGroup(box) && box.kind !== "scope" ? box.title : box.name}</title>
          {box.open ? <Header box={box} /> : <Closed box={box} />}
          {isGroup(box) && <Toggle box={box} />}
          <Chips chips={chipsOf(box, colouring, colourOf(box))} boxWidth={box.width} />
        </g>
      ))}
    </g>
  );
});

function Title({ box }: { box: Box }) {
  return (
    <>
      {box.title}
      {box.repeats > 1 && <tspan className={styles.repeats}>{` ×${box.repeats}`}</tspan>}
    </>
  );
}

function Header({ box }: { box: Box }) {
  const textWidth = box.title.length * 7 + box.lines[0].length * 5.5;
  return (
    <>
      <rect
        x={2}
        y={2}
        width={Math.min(box.width - 4, textWidth + 40)}
        height={BAND}
        rx={8}
        className={styles.band}
      />
      <text x={28} y={18.5} className={styles.header}>
        <Title box={box} />
        <tspan dx={8} className={styles.line}>
          {box.lines[0]}
        </tspan>
      </text>
    </>
  );
}

function Closed({ box }: { box: Box }) {
  const { width, height, lines } = box;
  const shape = { width, height, rx: box.kind === "value" ? 16 : RADIUS };
  const banded = box.kind === "operator" && lines.length > 0;
  const middle = width / 2 + (isGroup(box) ? 8 : 0);
  const [inner, arc] = [width - 2 * RADIUS, `a${RADIUS} ${RADIUS} 0 0 1 ${RADIUS}`];
  return (
    <>
      {box.kind === "fold" &&
        [8, 4].map((by) => <rect key={by} {...shape} x={-by} y={-by} className={styles.paper} />)}
      <rect x={-4} y={-4} width={width + 8} height={height + 8} rx={shape.rx + 4} className={styles.ring} />
      <rect {...shape} className={styles.paper} />
      {banded ? (
        <path
          d={`M0 ${BAND}V${RADIUS}${arc} -${RADIUS}h${inner}${arc} ${RADIUS}V${BAND}z`}
          className={styles.tint}
        />
      ) : (
        <rect {...shape} className={styles.tint} />
      )}
      <text x={middle} y={banded ? 16.5 : 19.5} className={styles.title}>
        <Title box={box} />
      </text>
      {lines.map((line, row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: Lines can repeat, and never change places.
        <text key={row} x={middle} y={BAND + LINE * (row + 1) - (banded ? 0 : 3)} className={styles.line}>
          {line}
        </text>
      ))}
    </>
  );
}

function Toggle({ box }: { box: Box }) {
  return (
    <g data-toggle transform={`translate(15 ${box.open ? 14 : box.height / 2})`} className={styles.toggle}>
      <circle r={11} />
      <path d={box.open ? "M-4 0h8" : "M-4 0h8M0 -4v8"} />
    </g>
  );
}

/** Along the top edge, to the right of where arrows arrive. */
function Chips({ chips, boxWidth }: { chips: Chip[]; boxWidth: number }) {
  const widthOf = (chip: Chip) => chip.text.length * 5.8 + 10;
  const total = chips.reduce((sum, chip) => sum + widthOf(chip) + 2, 0);
  let right = Math.max(boxWidth + 8 - total, boxWidth / 2 + 8);
  return chips.map((chip) => {
    const [left, width] = [right, widthOf(chip)];
    right += width + 2;
    return (
      <g key={chip.text} transform={`translate(${left} -11)`} className={styles.chip}>
        <rect width={width} height={15} rx={7.5} fill={chip.colour} />
        <text x={width / 2} y={11}>
          {chip.text}
        </text>
      </g>
    );
  });
}
