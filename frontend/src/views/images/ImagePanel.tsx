/** One run's batch of images: a contact sheet in a card, and one member to zoom into in the dialog. */

import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import type { Schema } from "@/api/client";
import { relativeUrl } from "@/api/client";
import { formatCount, formatTime } from "@/lib/format";
import { useSize } from "@/lib/hooks";
import { saveUrl } from "@/lib/save";
import { number, useUrlState } from "@/state/url";
import type { PanelProps } from "@/summaries/board";
import { Current } from "@/summaries/Current";
import { useBatch } from "@/summaries/media";
import { enlarge } from "@/summaries/TagDialog";
import { NothingToShow } from "@/summaries/TagPanels";
import { Button, IconButton, QueryGate, Spacer } from "@/ui";
import styles from "./images.module.css";
import { Picture } from "./Picture";
import { ZoomArea } from "./zoom";

const MAX_SHEET = 36;

type BatchProps = PanelProps & { items: Schema<"ImageItem">[] };

export function ImagePanel(props: PanelProps) {
  const Batch = props.large ? Member : Sheet;
  const query = useBatch("/images", props);
  return (
    <Current stale={query.isPlaceholderData}>
      <QueryGate query={query}>
        {({ items }) => (items.length ? <Batch {...props} items={items} /> : <NothingToShow />)}
      </QueryGate>
    </Current>
  );
}

function Sheet({ items, tag, run }: BatchProps) {
  const [ref, room] = useSize();
  const shown = items.slice(0, MAX_SHEET);
  const scaleWith = (columns: number) =>
    Math.min(
      room.width / columns / items[0].width,
      room.height / Math.ceil(shown.length / columns) / items[0].height,
    );
  const columns = shown.reduce(
    (best, _, index) => (scaleWith(index + 1) > scaleWith(best) ? index + 1 : best),
    1,
  );
  const open = (member: number) => enlarge(tag, { only: run, member: member || null });
  return (
    <>
      <div ref={ref} className={styles.sheet} style={{ gridTemplateColumns: `repeat(${columns}, 1fr)` }}>
        {shown.map((item, member) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: A kept element shows its last picture while the next loads.
          <button key={member} type="button" title={item.caption || "Zoom"} onClick={() => open(member)}>
            <Picture item={item} tag={tag} />
            {item.caption && <span className={styles.caption}>{item.caption}</span>}
          </button>
        ))}
      </div>
      {items.length > MAX_SHEET && (
        <Button small variant="ghost" onClick={() => open(MAX_SHEET)}>
          {formatCount(items.length - MAX_SHEET)} more
        </Button>
      )}
    </>
  );
}

function Member({ items, tag, run }: BatchProps) {
  const [wanted, setMember] = useUrlState("member", number(0, 0));
  const member = Math.min(Math.floor(wanted), items.length - 1);
  const item = items[member];
  const move = (by: number) => setMember((member + by + items.length) % items.length);
  return (
    <>
      <ZoomArea>{(view) => <Picture {...{ item, tag, view }} />}</ZoomArea>
      <footer className={styles.footer}>
        {item.caption && `${item.caption} · `}
        {item.width} × {item.height} · {formatTime(Number(item.wall_time))}
        <Spacer />
        {items.length > 1 && (
          <>
            <IconButton small icon={ChevronLeft} label="Previous in the batch" onClick={() => move(-1)} />
            {member + 1} of {formatCount(items.length)}
            <IconButton small icon={ChevronRight} label="Next in the batch" onClick={() => move(1)} />
          </>
        )}
        <IconButton
          small
          icon={Download}
          label="Download"
          onClick={() => saveUrl(relativeUrl(item.url), `${run} ${tag} ${item.step}`.replaceAll(".", "_"))}
        />
      </footer>
    </>
  );
}
