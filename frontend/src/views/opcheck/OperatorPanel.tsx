/** One operator: its verdict, what to do next, its parameters, and each output's errors. */

import { useEffect, useRef } from "react";
import type { Schema } from "@/api/client";
import { refresh } from "@/api/useApi";
import { Facts } from "@/charts";
import { number, updateUrl, useUrlState } from "@/state/url";
import { formatShape } from "@/tensor";
import { Card, Loading, QueryGate, Segmented } from "@/ui";
import { ErrorHistogram } from "./ErrorHistogram";
import { OutputTensors } from "./OutputTensors";
import styles from "./opcheck.module.css";
import { Metrics, WorstElements } from "./tables";
import { usePolled } from "./usePolled";
import { VerdictBadge } from "./verdicts";

export type Pass = { dump: string; token: number; standard: "scale-aware" | "msit" };

export function OperatorPanel({ pass, summary }: { pass: Pass; summary: Schema<"OperatorSummary"> }) {
  const query = usePolled("/opcheck/operator", { ...pass, id: summary.id });
  // The tree's answer tells when the operator's files have changed.
  const shown = useRef(summary);
  useEffect(() => {
    if (JSON.stringify(shown.current) !== JSON.stringify(summary)) {
      void refresh("/opcheck/operator");
      void refresh("/opcheck/tensors");
    }
    shown.current = summary;
  }, [summary]);

  const checked = summary.verdict === "pass" || summary.verdict === "fail";
  const [otherRule, otherVerdict] =
    pass.standard === "msit" ? ["Scale-aware", summary.scale_aware_verdict] : ["msit", summary.msit_verdict];
  return (
    <section aria-label="Operator" className={styles.panel}>
      <header>
        <h2>{summary.name}</h2>
        <code>{summary.id}</code>
        <VerdictBadge verdict={summary.verdict} />
        {checked && (
          <span>
            {otherRule} rule: {otherVerdict}
          </span>
        )}
        <p>{summary.layers.join(" / ")}</p>
      </header>
      <QueryGate query={query}>
        {({ result, histograms = [] }) =>
          result ? (
            <Result pass={pass} result={result} histograms={histograms} />
          ) : (
            <Loading label="Recomputing…" />
          )
        }
      </QueryGate>
    </section>
  );
}

interface ResultProps {
  pass: Pass;
  result: Schema<"OperatorResult">;
  histograms: Schema<"TensorHistogram">[];
}

function Result({ pass, result, histograms }: ResultProps) {
  const { outputs = [], inputs = [], advice = [], parameters = {} } = result;
  const [asked] = useUrlState("output", number(-1));
  const chosen = outputs[asked]
    ? asked
    : Math.max(
        0,
        outputs.findIndex((output) => !output.passed),
      );
  const output = outputs.at(chosen);
  const settings = flatten(parameters);
  const tensors = Object.entries({ Input: inputs, Output: outputs }).flatMap(([side, list]) =>
    list.map(({ dtype, shape }, index) => [`${side} ${index}`, `${dtype} ${formatShape(shape)}`] as const),
  );
  return (
    <>
      <div className={styles.advice} data-verdict={result.verdict}>
        <p>{result.reason}</p>
        <ul>
          {advice.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ul>
      </div>
      {outputs.length > 1 && (
        <div>
          <Segmented
            label="Output"
            value={`${chosen}`}
            options={outputs.map(({ passed }, index) => ({
              value: `${index}`,
              label: `Output ${index}${passed ? "" : " ✕"}`,
            }))}
            onChange={(output) => updateUrl({ output, slice: null })}
          />
        </div>
      )}
      {output?.metrics && (
        <>
          <OutputTensors
            key={chosen}
            params={{ dump: pass.dump, token: pass.token, id: result.id, output: chosen }}
          />
          <div className={styles.cards}>
            <Card title="Metrics">
              <Metrics output={output} metrics={output.metrics} />
            </Card>
            <Card title="Errors, as multiples of the allowed error" className={styles.histogram}>
              <ErrorHistogram histogram={histograms[chosen]} />
            </Card>
          </div>
        </>
      )}
      <div className={styles.cards}>
        <Card title="Parameters">
          {settings.length ? <Facts look="ruled" facts={settings} /> : "None were dumped."}
        </Card>
        <div className={styles.stack}>
          {output && output.worst.length > 0 && (
            <Card title="Worst elements" flush>
              <WorstElements elements={output.worst} />
            </Card>
          )}
          {tensors.length > 0 && (
            <Card title="Tensors">
              <Facts look="ruled" facts={tensors} />
            </Card>
          )}
        </div>
      </div>
    </>
  );
}

function flatten(block: object, prefix = ""): [string, string][] {
  return Object.entries(block).flatMap(([key, value]): [string, string][] => {
    if (value && typeof value === "object" && !Array.isArray(value))
      return flatten(value, `${prefix}${key}.`);
    // Floats are widened float32, whose last digits say nothing.
    const plain =
      typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(7)) : value;
    return [[prefix + key, JSON.stringify(plain)]];
  });
}
