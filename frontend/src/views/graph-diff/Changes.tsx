/** The list of added, removed and changed nodes. */
import { Equal } from "lucide-react";
import { useMemo } from "react";
import type { Answer } from "@/api/client";
import { formatCount, plural } from "@/lib/format";
import { MARK_COLOURS } from "@/model-graph/marks";
import { Heading, Hint, Legend, Row, Rows, Section } from "@/model-graph/Panel";
import type { Explorer } from "@/model-graph/useExplorer";
import { oneOf, text, useUrlState } from "@/state/url";
import { Empty, SearchInput, Select } from "@/ui";
import styles from "./changes.module.css";

type Diff = Answer<"/graphs/diff">;
type Difference = Diff["changes"][number]["differences"][number];

const ASPECTS = ["all", "type", "attribute", "shape", "dtype", "inputs"] as const;
const KINDS = ["added", "removed", "changed"] as const;

export function Changes({ diff, left, right }: { diff: Diff; left: Explorer; right: Explorer }) {
  const [filter, setFilter] = useUrlState("q", text());
  const [aspect, setAspect] = useUrlState("what", oneOf(...ASPECTS));
  const matches = (name: string) => name.toLowerCase().includes(filter.toLowerCase());
  const total = KINDS.reduce((sum, kind) => sum + diff[kind].length, 0);
  const renamed = useMemo(() => Object.keys(diff.renamed).length, [diff]);
  const rest = `${plural(diff.unchanged, "node")} unchanged${renamed ? `, ${formatCount(renamed)} renamed` : ""}.`;
  const leftOut = diff.not_compared.length > 0 && `Not compared: ${diff.not_compared.join("; ")}.`;
  if (!total) {
    return (
      <Empty icon={Equal} title="No differences">
        <p>{rest}</p>
        {leftOut && <p>{leftOut}</p>}
      </Empty>
    );
  }
  const row = (name: string, kind: (typeof KINDS)[number]) => {
    const side = kind === "removed" ? left : right;
    return {
      title: name,
      colour: MARK_COLOURS[kind],
      current: side.place.node === name,
      onClick: () => side.selectNode(name),
    };
  };
  const changes = diff.changes.filter(
    ({ name, op, differences }) =>
      (matches(name) || matches(op)) && differences.some(({ what }) => aspect === "all" || what === aspect),
  );
  return (
    <>
      <Heading title={plural(total, "difference")} />
      {diff.summary && <p>{diff.summary}</p>}
      <Legend
        entries={KINDS.map((kind) => [MARK_COLOURS[kind], `${formatCount(diff[kind].length)} ${kind}`])}
      />
      {leftOut && <Hint>{leftOut}</Hint>}
      <div className={styles.filters}>
        <SearchInput
          label="Filter the differences"
          placeholder="Filter by name or type"
          value={filter}
          onChange={setFilter}
        />
        <Select label="What changed" value={aspect} options={ASPECTS} onChange={setAspect} />
      </div>
      {(["added", "removed"] as const).map((kind) => {
        const ops = diff[`${kind}_ops`];
        const names =
          aspect === "all" ? diff[kind].filter((name) => matches(name) || matches(ops[name])) : [];
        return (
          <Section key={kind} title={kind === "added" ? "Added" : "Removed"} count={names.length}>
            <Rows items={names}>{(name) => <Row key={name} {...row(name, kind)} aside={ops[name]} />}</Rows>
          </Section>
        );
      })}
      <Section title="Changed" count={changes.length}>
        <Rows items={changes}>
          {({ name, op, differences }) => (
            <Row key={name} {...row(name, "changed")} aside={op}>
              {differences.map(describe)}
            </Row>
          )}
        </Rows>
      </Section>
      <Hint>{rest}</Hint>
    </>
  );
}

function describe({ what, key, before, after }: Difference, index: number) {
  const subject = what === "attribute" || what === "inputs" ? key : `${what} ${key}`.trim();
  return (
    <span key={index} className={styles.difference}>
      {subject}: {before !== null && <del>{before}</del>}
      {before !== null && after !== null && " → "}
      {after !== null && <ins>{after}</ins>}
    </span>
  );
}
