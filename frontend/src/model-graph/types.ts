/** Names for the parts of the graph routes' answers. */
import type { Answer, Params } from "@/api/client";

export type GraphEntry = Answer<"/graphs">["graphs"][number];
export type GraphView = Answer<"/graphs/layout">;
export type Picture = GraphView["picture"];
export type Box = Picture["boxes"][number];
export type Arrow = Picture["arrows"][number];
export type Cost = NonNullable<Box["cost"]>;
export type Measure = Cost["at_least"][number];

/** What the colours of a picture mean. */
export type Colouring = "types" | "shapes" | "diff" | Measure;

export const isGroup = (box: Box) => !["operator", "value", "outside"].includes(box.kind);

/** Further parameters of the routes that draw a graph and describe its nodes. */
export type Overlay = Omit<Params<"/graphs/layout">, "id">;
