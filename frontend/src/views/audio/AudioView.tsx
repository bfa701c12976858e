import { useState } from "react";
import type { Schema } from "@/api/client";
import { relativeUrl } from "@/api/client";
import { formatCount } from "@/lib/format";
import type { Board, PanelProps } from "@/summaries/board";
import { Current } from "@/summaries/Current";
import { useBatch, useMediaFailure } from "@/summaries/media";
import { useStep } from "@/summaries/steps";
import { TagBoard } from "@/summaries/TagBoard";
import { NothingToShow } from "@/summaries/TagPanels";
import { Badge, Button, QueryGate } from "@/ui";
import styles from "./audio.module.css";

/** Browsers limit the number of players on a page. */
const CLIPS_AT_FIRST = 8;

const BOARD: Board = { kind: "audio", noun: "audio", width: 320, height: 130, Panel: Clips };

export default function AudioView() {
  return <TagBoard board={BOARD} />;
}

function Clips(props: PanelProps) {
  const [count, setCount] = useState(CLIPS_AT_FIRST);
  // While a clip plays, the next step to arrive must not cut it off.
  const [playing, setPlaying] = useState<number | null>(null);
  const [wanted] = useStep();
  if (wanted !== null && playing !== null) setPlaying(null);
  const step = playing ?? props.step;
  const query = useBatch("/audio", { ...props, step });
  const list = (items: Schema<"AudioItem">[]) => (
    <div className={styles.clips}>
      {step !== props.step && <Badge>Still playing step {formatCount(step)}</Badge>}
      {items.slice(0, count).map((item) => (
        <Clip key={item.url} item={item} tag={props.tag} onPlaying={setPlaying} />
      ))}
      {items.length > count && (
        <Button small onClick={() => setCount(2 * count)}>
          Show more
        </Button>
      )}
    </div>
  );
  return (
    <Current stale={query.isPlaceholderData}>
      <QueryGate query={query}>{({ items }) => (items.length ? list(items) : <NothingToShow />)}</QueryGate>
    </Current>
  );
}

interface ClipProps {
  item: Schema<"AudioItem">;
  tag: string;
  onPlaying(step: number | null): void;
}

function Clip({ item, tag, onPlaying }: ClipProps) {
  const source = relativeUrl(item.url);
  const { key, onError, badContent, problem } = useMediaFailure(source);
  const onPlay = (player: HTMLAudioElement) => {
    for (const other of document.querySelectorAll("audio")) if (other !== player) other.pause();
    onPlaying(item.step);
  };
  return (
    <figure>
      {item.label && <figcaption>{item.label}</figcaption>}
      {problem ? (
        <p role="alert">{problem}</p>
      ) : badContent ? (
        <p role="alert">
          This clip cannot be played.{" "}
          <a href={source} download>
            Download it
          </a>
        </p>
      ) : (
        // biome-ignore lint/a11y/useMediaCaption: Logs hold no captions.
        <audio
          key={key}
          controls
          preload="metadata"
          src={source}
          aria-label={`${tag} at step ${item.step}`}
          onPlay={(event) => onPlay(event.currentTarget)}
          onPause={({ currentTarget }) =>
            [...(currentTarget.closest("section")?.querySelectorAll("audio") ?? [])].every(
              (each) => each.paused,
            ) && onPlaying(null)
          }
          onError={onError}
        />
      )}
    </figure>
  );
}
