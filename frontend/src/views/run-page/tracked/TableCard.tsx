/** One tag's logged tables: choose the step, search, sort and turn the pages. */
import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Answer, Params } from "@/api/client";
import { useApi } from "@/api/useApi";
import { formatCount, formatNumber, plural } from "@/lib/format";
import { Badge, Button, Card, ErrorState, IconButton, Loading, SearchInput, Select, Spacer } from "@/ui";
import table from "@/ui/table.module.css";
import styles from "./tracked.module.css";

const PAGE_ROWS = 50;

type Choice = Pick<Params<"/sources/table">, "step" | "search" | "sort" | "descending">;
type Page = Answer<"/sources/table">;

export function TableCard({ run, tag }: { run: string; tag: string }) {
  const [choice, setChoice] = useState<Choice>({});
  const [offset, setOffset] = useState(0);
  const { data, error } = useApi("/sources/table", { run, tag, ...choice, offset, limit: PAGE_ROWS });
  const choose = (change: Choice) => {
    setChoice({ ...choice, ...change });
    setOffset(0);
  };
  const last = choice.step != null && (
    <Button onClick={() => choose({ step: undefined })}>Show the last</Button>
  );
  return (
    <Card aria-label={`Table ${tag}`} title={tag} badges={<Badge>Table</Badge>} flush>
      {error ? (
        <ErrorState error={error} action={last} />
      ) : data ? (
        <>
          <div className={styles.controls}>
            <Select
              label={`Step of ${tag}`}
              value={String(data.step)}
              options={data.steps.map((step) => ({
                value: String(step),
                label: `Step ${formatCount(step)}`,
              }))}
              onChange={(step) => choose({ step: Number(step), sort: undefined })}
            />
            <SearchInput
              label={`Search ${tag}`}
              placeholder="Search"
              value={choice.search ?? ""}
              onChange={(search) => choose({ search })}
            />
            <Spacer />
            <Pager offset={offset} total={data.total} onChange={setOffset} />
          </div>
          <Rows page={data} offset={offset} choice={choice} choose={choose} />
        </>
      ) : (
        <Loading />
      )}
    </Card>
  );
}

function Pager({
  offset,
  total,
  onChange,
}: {
  offset: number;
  total: number;
  onChange(offset: number): void;
}) {
  if (total <= PAGE_ROWS) return <span className={styles.muted}>{plural(total, "row")}</span>;
  const end = Math.min(offset + PAGE_ROWS, total);
  return (
    <>
      <span className={styles.muted}>
        {formatCount(offset + 1)}–{formatCount(end)} of {plural(total, "row")}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Earlier rows"
        disabled={!offset}
        onClick={() => onChange(offset - PAGE_ROWS)}
      />
      <IconButton
        icon={ChevronRight}
        label="Later rows"
        disabled={end === total}
        onClick={() => onChange(end)}
      />
    </>
  );
}

interface RowsProps {
  page: Page;
  offset: number;
  choice: Choice;
  choose(change: Choice): void;
}

function Rows({ page, offset, choice: { sort, descending }, choose }: RowsProps) {
  const columns = page.columns.map((name, index) => ({
    name,
    index,
    className: page.rows.some((row) => typeof row[index] === "number") ? table.number : undefined,
  }));
  const rows = page.rows.map((cells, index) => ({ cells, place: offset + index }));
  const Arrow = descending ? ArrowDown : ArrowUp;
  return (
    <div key={offset} className={styles.rows}>
      <table className={table.table}>
        <thead>
          <tr>
            {columns.map(({ name, index, className }) => (
              <th
                key={index}
                className={className}
                aria-sort={sort !== index ? undefined : descending ? "descending" : "ascending"}
              >
                <button
                  type="button"
                  onClick={() => choose({ sort: index, descending: sort === index && !descending })}
                >
                  {name}
                  {sort === index && <Arrow size={12} />}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ cells, place }) => (
            <tr key={place}>
              {columns.map(({ index, className }) => (
                <Cell key={index} value={cells[index]} className={className} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Cell({ value, className }: { value: Page["rows"][number][number]; className?: string }) {
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return (
    <td className={className} title={isFraction ? String(value) : undefined}>
      {isFraction ? formatNumber(value, 6) : String(value ?? "")}
    </td>
  );
}
