/** A logged image, as large as fits its parent. */

import { ImageOff } from "lucide-react";
import { useState } from "react";
import type { Schema } from "@/api/client";
import { relativeUrl } from "@/api/client";
import { useSize } from "@/lib/hooks";
import { useOverdue } from "@/summaries/Current";
import { useMediaFailure } from "@/summaries/media";
import styles from "./images.module.css";
import { useLook } from "./look";

interface PictureProps {
  item: Schema<"ImageItem">;
  tag: string;
  /** Magnification, and the shift from the centre in pixels. */
  view?: { scale: number; x: number; y: number };
}

export function Picture({ item, tag, view: { scale, x, y } = { scale: 1, x: 0, y: 0 } }: PictureProps) {
  const { sharp, filter } = useLook();
  const [ref, room] = useSize<HTMLElement>();
  const source = relativeUrl(item.url);
  const { key, onError, badContent, problem } = useMediaFailure(source);
  const [loaded, setLoaded] = useState(source);
  const overdue = useOverdue(loaded !== source); // An element keeps its last picture until the next has come.
  // Dropping pixels from an image that is being shrunk would invent patterns.
  const enlarged = scale * Math.min(room.width / item.width, room.height / item.height) >= 1;
  return (
    <span ref={ref} className={styles.picture}>
      {badContent || problem ? (
        <span className={styles.broken}>
          <ImageOff size={20} strokeWidth={1.5} />
          {problem || "Not an image that can be shown"}
        </span>
      ) : (
        <img
          key={key}
          src={source}
          alt={`${tag} at step ${item.step}`}
          loading="lazy"
          draggable={false}
          style={{
            filter,
            opacity: overdue ? 0 : 1,
            imageRendering: sharp && enlarged ? "pixelated" : "auto",
            translate: `${x}px ${y}px`,
            scale,
          }}
          onLoad={() => setLoaded(source)}
          onError={onError}
        />
      )}
    </span>
  );
}
