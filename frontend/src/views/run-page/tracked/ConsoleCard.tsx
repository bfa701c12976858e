/** The end of what a run printed, which follows a live run until the reader scrolls up. */
import { Download } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { download } from "@/api/download";
import { useApi } from "@/api/useApi";
import { plural } from "@/lib/format";
import { Button, Card, QueryGate, SearchInput, Spacer } from "@/ui";
import styles from "./tracked.module.css";

const FIRST_LINES = 200;
const MOST_LINES = 20_000;

export function ConsoleCard({ run }: { run: string }) {
  const [lines, setLines] = useState(FIRST_LINES);
  const [search, setSearch] = useState("");
  const query = useApi("/sources/console", { run, lines: search ? MOST_LINES : lines });
  const wanted = search.toLowerCase();
  const found = query.data?.lines.filter((line) => line.toLowerCase().includes(wanted)) ?? [];
  const count =
    query.data && `${query.data.has_earlier ? "the last " : ""}${plural(query.data.lines.length, "line")}`;
  return (
    <Card aria-label="Console" title="Console" flush>
      <div className={styles.controls}>
        <SearchInput label="Search the console" placeholder="Search" value={search} onChange={setSearch} />
        <span className={styles.muted}>{search && count ? `${found.length} of ${count}` : count}</span>
        <Spacer />
        {query.data?.has_earlier && !search && lines < MOST_LINES && (
          <Button small onClick={() => setLines(lines * 10)}>
            Show earlier
          </Button>
        )}
        <Button small icon={Download} onClick={() => void download("/sources/console/file", { run })}>
          Download all
        </Button>
      </div>
      <QueryGate query={query}>
        {() => (
          <Screen
            text={found.join("\n") || (search ? "No line has this text." : "Only empty lines.")}
            asked={lines}
          />
        )}
      </QueryGate>
    </Card>
  );
}

function Screen({ text, asked }: { text: string; asked: number }) {
  const screen = useRef<HTMLPreElement>(null);
  const place = useRef({ fromEnd: 0, asked, length: 0 });
  useLayoutEffect(() => {
    const element = screen.current;
    const before = place.current;
    if (!element || before.length === text.length) return;
    // New lines at the end move the view only if it is there; earlier lines leave it on what it shows.
    if (before.fromEnd < 4 || before.asked !== asked)
      element.scrollTop = element.scrollHeight - element.clientHeight - before.fromEnd;
    place.current = { ...before, asked, length: text.length };
  });
  return (
    <pre
      ref={screen}
      role="log"
      aria-label="Console output"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      className={styles.screen}
      onScroll={({ currentTarget: { scrollHeight, clientHeight, scrollTop } }) => {
        place.current.fromEnd = scrollHeight - clientHeight - scrollTop;
      }}
    >
      {text}
    </pre>
  );
}
