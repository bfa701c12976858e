/** Find spans by name, and step through them. */
import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { request } from "@/api/client";
import { formatCount, plural } from "@/lib/format";
import { text, updateUrl, useUrlState } from "@/state/url";
import { Button, IconButton, SearchInput } from "@/ui";
import { formatUs, NO_MATCHES, useProfileApi } from "../profile";
import styles from "./timeline.module.css";
import type { Sought } from "./usePlace";

interface Props {
  sought?: Sought;
  chosen: number | null;
  onFit(span: number): void;
}

export function Search({ sought, chosen, onFit }: Props) {
  const [search, setSearch] = useUrlState("find", text());
  const query = useProfileApi("/profile/find", sought ?? { trace: "" }, sought !== undefined);
  const longest = sought && !query.isPlaceholderData ? query.data : undefined;
  const [visited, setVisited] = useState<{ index: number; span: number | null; sought: Sought }>();
  const at = [visited?.sought === sought ? visited : undefined, longest].find(
    (each) => each?.span === chosen,
  )?.index;

  const step = async (by: number) => {
    if (!sought) return;
    const index = at === undefined ? Math.min(by, 0) : at + by;
    const found = await request("/profile/find", { ...sought, index }).catch(() => {});
    if (found?.span == null) return;
    setVisited({ ...found, sought });
    onFit(found.span);
  };

  // Coming from a table, the lane that holds the row's spans may be far down.
  const arrive = useEffectEvent((span?: number | null) => {
    if (span != null && sought?.name && chosen === null) updateUrl({ span }, { replace: true });
  });
  useEffect(() => arrive(longest?.span), [longest?.span]);

  const label = [sought?.name, sought?.detail].filter(Boolean).join(", ");
  return (
    <>
      {label ? (
        <Button
          className={styles.sought}
          title={label}
          aria-label={`Stop showing ${label}`}
          onClick={() => updateUrl(NO_MATCHES)}
        >
          <span>{label}</span>
          <X size={13} />
        </Button>
      ) : (
        <SearchInput
          label="Search spans"
          placeholder="Search spans"
          value={search}
          onChange={setSearch}
          onKeyDown={({ key, shiftKey, currentTarget }) => {
            if (key === "Enter") step(shiftKey ? -1 : 1);
            if (key === "Escape") currentTarget.blur();
          }}
        />
      )}
      {longest && (
        <span className={styles.found}>
          <span role="status">
            {at !== undefined && longest.count > 0 && `${formatCount(at + 1)} of `}
            {plural(longest.count, "span")}
            {longest.count > 0 && `, ${formatUs(longest.total_us)}`}
          </span>
          <IconButton
            icon={ChevronLeft}
            label="Previous match"
            disabled={!longest.count}
            onClick={() => step(-1)}
          />
          <IconButton
            icon={ChevronRight}
            label="Next match"
            disabled={!longest.count}
            onClick={() => step(1)}
          />
          <Button
            variant="ghost"
            disabled={longest.span === null}
            onClick={() => longest.span !== null && onFit(longest.span)}
          >
            Longest
          </Button>
        </span>
      )}
    </>
  );
}
