/** A tab for each view. Those that do not fit go in a menu. */
import { ChevronDown } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { useSize } from "@/lib/hooks";
import { Button, Menu, MenuItem } from "@/ui";
import styles from "./app.module.css";
import { openView, ViewLink } from "./ViewLink";
import type { View } from "./view";

/** Room for the menu's button, which names the open view when that is inside it. */
const MENU_WIDTH = 130;
/** By `order`, a line parts the tabs on results from those on the model, on other logged data, and on dumps. */
const SECTION_STARTS = [40, 50, 90];

const sectionOf = ({ order = 0 }: View) => SECTION_STARTS.findLastIndex((start) => order >= start);

export function Navigation({ views, current }: { views: View[]; current?: View | null }) {
  const [measure, { width }] = useSize<HTMLElement>();
  const [measureTabs, { width: tabsWidth }] = useSize();
  const ruler = useRef<HTMLDivElement>(null);
  const [fitting, setFitting] = useState(Infinity);
  useLayoutEffect(() => {
    const tabs = [...(ruler.current?.querySelectorAll("span") ?? [])];
    const fit = tabs.filter((tab) => tab.offsetLeft + tab.offsetWidth <= width - MENU_WIDTH).length;
    setFitting(tabsWidth <= width ? Infinity : fit);
  }, [width, tabsWidth]);

  const parted = (index: number) => index > 0 && sectionOf(views[index]) !== sectionOf(views[index - 1]);
  const rest = views.slice(fitting);
  const inside = rest.find((view) => view === current);
  return (
    <nav ref={measure} aria-label="Views" className={styles.nav}>
      {views.slice(0, fitting).map((view, index) => (
        <ViewLink
          key={view.id}
          view={view.id}
          data-parted={parted(index)}
          className={styles.tab}
          aria-current={view === current ? "page" : undefined}
        >
          {view.title}
        </ViewLink>
      ))}
      {rest.length > 0 && (
        <Menu
          trigger={
            <Button variant="ghost" className={styles.tab} aria-current={inside ? "page" : undefined}>
              {inside?.title ?? "More"}
              <ChevronDown size={14} />
            </Button>
          }
        >
          {rest.map((view) => (
            <MenuItem key={view.id} icon={view.icon} onClick={() => openView(view.id)}>
              {view.title}
            </MenuItem>
          ))}
        </Menu>
      )}
      <div ref={ruler} className={styles.ruler} aria-hidden>
        <div ref={measureTabs}>
          {views.map((view, index) => (
            <span key={view.id} className={styles.tab} data-title={view.title} data-parted={parted(index)} />
          ))}
        </div>
      </div>
    </nav>
  );
}
