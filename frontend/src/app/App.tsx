/** The page's frame: header, run sidebar and the open view. */
import { Moon, PanelLeft, Sun } from "lucide-react";
import { memo, type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { useStatus } from "@/api/status";
import { useStore } from "@/lib/store";
import { RunList } from "@/runs/RunList";
import { toggleTheme, useTheme } from "@/state/theme";
import { ErrorBoundary, IconButton, Loading } from "@/ui";
import styles from "./app.module.css";
import logo from "./logo.svg";
import { Navigation } from "./Navigation";
import { NoRuns } from "./NoRuns";
import { Banners, Progress, Warnings } from "./ServerState";
import { HeaderItems } from "./slots";
import { titleNote } from "./title";
import { useViews } from "./useViews";
import type { View } from "./view";

const narrow = matchMedia("(max-width: 800px)");

export function App() {
  const { listed, current } = useViews();
  return (
    <Frame
      sidebar={current?.runSidebar}
      title={current?.title}
      navigation={<Navigation views={listed} current={current} />}
    >
      {current ? <OpenView key={current.id} view={current} /> : current === null ? <NoRuns /> : <Loading />}
    </Frame>
  );
}

/** Memoised, so that a change of status does not render the whole view again. */
const OpenView = memo(({ view }: { view: View }) => (
  <ErrorBoundary name="This view">
    <Suspense fallback={<Loading />}>
      <view.component />
    </Suspense>
  </ErrorBoundary>
));

interface FrameProps {
  sidebar?: boolean;
  title?: string;
  navigation: ReactNode;
  children: ReactNode;
}

function Frame({ sidebar, title, navigation, children }: FrameProps) {
  const status = useStatus();
  const note = useStore(titleNote);
  const dark = useTheme() === "dark";
  const [open, setOpen] = useState(!narrow.matches);
  const content = useRef<HTMLElement>(null);
  useEffect(() => {
    narrow.onchange = () => setOpen(!narrow.matches);
  }, []);
  return (
    <div className={styles.app}>
      <title>{[note, title, status?.title || "MindView"].filter(Boolean).join(" · ")}</title>
      <header className={styles.header}>
        <a href="./" className={styles.brand} title={status?.logdir}>
          <img src={logo} alt="MindView home" width={22} height={22} />
          <span className={styles.wide}>MindView</span>
        </a>
        <IconButton
          icon={PanelLeft}
          label="Run list"
          disabled={!sidebar}
          aria-expanded={sidebar && open}
          className={styles.drawerButton}
          onClick={() => setOpen(!open)}
        />
        <ErrorBoundary small name="The navigation">
          {navigation}
        </ErrorBoundary>
        <ErrorBoundary small>
          <Progress />
          <Warnings />
        </ErrorBoundary>
        <HeaderItems />
        <IconButton
          icon={dark ? Sun : Moon}
          label={dark ? "Light theme" : "Dark theme"}
          onClick={toggleTheme}
        />
      </header>
      <ErrorBoundary small>
        <Banners />
      </ErrorBoundary>
      <div className={styles.body}>
        {sidebar && open && (
          <>
            <button type="button" className={styles.skip} onClick={() => content.current?.focus()}>
              Skip to content
            </button>
            <aside aria-label="Run list" className={styles.sidebar}>
              <ErrorBoundary name="The run list">
                <RunList />
              </ErrorBoundary>
            </aside>
            <button
              type="button"
              aria-label="Close the run list"
              className={styles.scrim}
              onClick={() => setOpen(false)}
            />
          </>
        )}
        <span ref={content} tabIndex={-1} />
        <main className={styles.main}>{children}</main>
      </div>
    </div>
  );
}
