/** The chart kit. The line chart for many long series is in `line/`. */
export { Axes } from "./Axes";
export { Bars } from "./Bars";
export { Facts } from "./Facts";
export { type Axis, type Frame, layOut, textWidth } from "./frame";
export { Plot, type Point, pointerIn, polyline } from "./Plot";
export { Readout, ReadoutTable } from "./Readout";
export { makeScale, type Scale } from "./scale";
export { ticks } from "./ticks";
