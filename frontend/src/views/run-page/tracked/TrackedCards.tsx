/** What trackers record besides curves: a run's tables and its console. */
import { useState } from "react";
import { useApi } from "@/api/useApi";
import { formatCount } from "@/lib/format";
import { Button } from "@/ui";
import { ConsoleCard } from "./ConsoleCard";
import { TableCard } from "./TableCard";

const FIRST_TABLES = 4;

export function TrackedCards({ run }: { run: string }) {
  const { data } = useApi("/sources", { run }, { keepPrevious: false });
  const [shown, setShown] = useState(FIRST_TABLES);
  if (!data) return null;
  const { tables, has_console } = data;
  return (
    <>
      {tables.slice(0, shown).map((tag) => (
        <TableCard key={tag} run={run} tag={tag} />
      ))}
      {tables.length > shown && (
        <Button onClick={() => setShown(shown * 3)}>
          Show more tables ({formatCount(tables.length - shown)})
        </Button>
      )}
      {has_console && <ConsoleCard run={run} />}
    </>
  );
}
