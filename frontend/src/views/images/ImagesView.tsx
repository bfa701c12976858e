import type { Board } from "@/summaries/board";
import { TagBoard } from "@/summaries/TagBoard";
import { ImagePanel } from "./ImagePanel";
import { LookControls } from "./look";
import { ZoomControls } from "./zoom";

const BOARD: Board = {
  kind: "image",
  noun: "images",
  width: 310,
  height: 230,
  Controls: ZoomControls,
  Panel: ImagePanel,
};

export default function ImagesView() {
  return (
    <TagBoard board={BOARD}>
      <LookControls />
    </TagBoard>
  );
}
