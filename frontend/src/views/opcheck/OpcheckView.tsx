/** Choose a dump and a forward pass, and see the verdict on each of its operators. */

import { Download, Microscope } from "lucide-react";
import { useMemo } from "react";
import { apiUrl, type Schema } from "@/api/client";
import { Gone } from "@/app/Gone";
import { formatCount } from "@/lib/format";
import { oneOf, optionalNumber, text, updateUrl, useUrlState } from "@/state/url";
import {
  Button,
  Empty,
  Field,
  Loading,
  Menu,
  MenuItem,
  QueryGate,
  SearchInput,
  Segmented,
  Select,
  Spacer,
  Toolbar,
} from "@/ui";
import { LayerTree } from "./LayerTree";
import { OperatorPanel, type Pass } from "./OperatorPanel";
import styles from "./opcheck.module.css";
import { VERDICTS } from "./tree";
import { usePolled } from "./usePolled";
import { VerdictIcon } from "./verdicts";

const STANDARDS = [
  { value: "scale-aware", label: "Scale-aware" },
  { value: "msit", label: "msit" },
] as const;
const NEW_OPERATOR = { op: null, output: null, slice: null };

const select = (op: string) => updateUrl({ ...NEW_OPERATOR, op });

export default function OpcheckView() {
  const query = usePolled("/opcheck/dumps", {}, { follow: true });
  return (
    <QueryGate query={query}>
      {({ dumps }) => {
        const started = dumps.filter((dump) => dump.tokens.length);
        if (started.length) return <Dumps dumps={started} />;
        return (
          <Empty icon={Microscope} title="No operator dumps">
            Put the folder that <code>msit llm dump</code> or msprobe wrote under the log folder, with its{" "}
            <code>tensors/0_1234/3</code> tree, and it will appear here.
          </Empty>
        );
      }}
    </QueryGate>
  );
}

function Dumps({ dumps }: { dumps: Schema<"Dump">[] }) {
  const [name] = useUrlState("dump", text());
  const [asked] = useUrlState("pass", optionalNumber()); // In the address, `token` logs in.
  const [standard, setStandard] = useUrlState("standard", oneOf("scale-aware", "msit"));
  const dump = dumps.find((each) => each.name === name) ?? dumps[0];
  const token = dump.tokens.find((each) => each === asked) ?? dump.tokens[0];
  const pass = { dump: dump.name, token, standard };
  const query = usePolled("/opcheck", pass, { follow: true });
  const check = query.data;
  if (name && name !== dump.name) {
    return <Gone what="dump" onLeave={() => updateUrl({ ...NEW_OPERATOR, dump: null, pass: null })} />;
  }
  if (asked !== null && asked !== token) {
    return <Gone what="token" onLeave={() => updateUrl({ ...NEW_OPERATOR, pass: null })} />;
  }
  return (
    <>
      <Toolbar className={styles.toolbar}>
        <Field label="Dump">
          <Select
            label="Dump"
            value={dump.name}
            options={dumps.map((each) => each.name)}
            onChange={(dump) =>
              updateUrl({
                ...NEW_OPERATOR,
                dump,
                pass: dumps.find((each) => each.name === dump)?.tokens.includes(token) ? asked : null,
              })
            }
          />
        </Field>
        <Field label="Token">
          <Select
            label="Token"
            value={`${token}`}
            options={dump.tokens.map(String)}
            onChange={(token) => updateUrl({ ...NEW_OPERATOR, pass: token })}
          />
        </Field>
        <Field label="Rule">
          <Segmented label="Rule" value={standard} options={STANDARDS} onChange={setStandard} />
        </Field>
        <Spacer />
        {check?.checking && (
          <label className={styles.progress}>
            Checked {formatCount(check.ops.length)} of {formatCount(check.total)}
            <progress value={check.ops.length} max={check.total || 1} />
          </label>
        )}
        <Menu
          align="end"
          trigger={
            <Button icon={Download} disabled={!check || check.checking}>
              Report
            </Button>
          }
        >
          {(["csv", "xlsx", "json"] as const).map((format) => (
            <MenuItem
              key={format}
              onClick={() => location.assign(apiUrl("/opcheck/report", { ...pass, format }))}
            >
              {format.toUpperCase()}
            </MenuItem>
          ))}
        </Menu>
      </Toolbar>
      <QueryGate query={query}>
        {(check) => <Verdicts key={`${dump.name}/${token}`} pass={pass} check={check} />}
      </QueryGate>
    </>
  );
}

function Verdicts({ pass, check }: { pass: Pass; check: Schema<"DumpCheck"> }) {
  const [id] = useUrlState("op", text());
  const [search, setSearch] = useUrlState("find", text());
  const [only, setOnly] = useUrlState("verdict", oneOf("", ...VERDICTS));
  const listed = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    const matches = (op: Schema<"OperatorSummary">) =>
      /^\d[\d_]*$/.test(wanted)
        ? `${op.id}_`.startsWith(wanted.replace(/_?$/, "_"))
        : op.layers.join("/").toLowerCase().includes(wanted);
    return check.ops.filter((op) => (!only || op.verdict === only) && matches(op));
  }, [check.ops, search, only]);

  if (!check.ops.length) {
    if (check.checking) return <Loading label="Checking operators…" />;
    return <Empty title="No operators yet">They will appear here as they are dumped.</Empty>;
  }
  const first = check.first_failure;
  const named = check.ops.find((op) => op.id === id);
  const awaited = id !== "" && !named && check.checking;
  if (id && !named && !awaited) return <Gone what="operator" onLeave={() => updateUrl(NEW_OPERATOR)} />;
  const selected = named ?? listed.find((op) => op.verdict === "fail") ?? listed[0] ?? check.ops[0];
  return (
    <div className={styles.split}>
      <nav aria-label="Operators" className={styles.side}>
        <div className={styles.filters}>
          <SearchInput
            label="Find operators"
            placeholder="Find by name or id"
            value={search}
            onChange={setSearch}
          />
          <div className={styles.counts}>
            {VERDICTS.filter((verdict) => check.counts[verdict] || verdict === only).map((verdict) => (
              <Button
                key={verdict}
                small
                pressed={verdict === only}
                onClick={() => setOnly(verdict === only ? "" : verdict)}
              >
                <span aria-hidden>
                  <VerdictIcon verdict={verdict} />
                </span>
                {formatCount(check.counts[verdict])} {verdict}
              </Button>
            ))}
          </div>
          <p>
            {first ? (
              <>
                First failure:{" "}
                <button type="button" onClick={() => select(first.id)}>
                  {first.id} {first.name}
                </button>
              </>
            ) : (
              `No operator fails${check.checking ? " so far" : ""}.`
            )}
          </p>
        </div>
        {listed.length ? (
          <LayerTree operators={listed} selected={awaited ? undefined : selected.id} onSelect={select} />
        ) : (
          <Empty title="No operator matches" />
        )}
      </nav>
      {awaited ? (
        <Loading label={`Waiting for operator ${id}…`} />
      ) : (
        <OperatorPanel key={selected.id} pass={pass} summary={selected} />
      )}
    </div>
  );
}
