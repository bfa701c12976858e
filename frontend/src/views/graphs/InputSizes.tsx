/** Fix the sizes that a model leaves open: each named one once for all inputs, or an input's whole shape. */
import { useState } from "react";
import { Hint } from "@/model-graph/Panel";
import type { Explorer } from "@/model-graph/useExplorer";
import { Button, TextInput } from "@/ui";
import styles from "./panels.module.css";
import { useInputShape } from "./useInputShape";

const MAX_FIELDS = 8;

interface Props {
  explorer: Explorer;
  example?: string;
  error: Error | null;
}

export function InputSizes({ explorer, example, error }: Props) {
  const { inputShape, fix } = useInputShape(explorer.id);
  const names = explorer.query.data?.open_sizes.slice(0, MAX_FIELDS) ?? [];
  return (
    <>
      <Form key={[inputShape, ...names].join()} {...{ names, inputShape, example, fix }} invalid={!!error} />
      {error && (
        <Hint role="alert" className={styles.error}>
          {error.message}
        </Hint>
      )}
    </>
  );
}

interface FormProps {
  names: string[];
  inputShape: string;
  example?: string;
  invalid: boolean;
  fix(value: string): void;
}

function Form({ names, inputShape, example, invalid, fix }: FormProps) {
  const entries = inputShape.split(";");
  const named = names.map((name) => entries.find((entry) => entry.startsWith(`${name}=`)));
  const [sizes, setSizes] = useState(named.map((entry, at) => entry?.slice(names[at].length + 1) ?? ""));
  const [typed, setTyped] = useState(entries.filter((entry) => !named.includes(entry)).join(";"));
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        const given = names.map((name, at) => sizes[at].trim() && `${name}=${sizes[at].trim()}`);
        fix([...given, typed.trim()].filter(Boolean).join(";"));
      }}
    >
      {names.length > 0 && (
        <div className={styles.sizes}>
          {names.map((name, at) => (
            <div key={name}>
              <span aria-hidden title={name}>
                {name}
              </span>
              <TextInput
                label={name}
                placeholder="open"
                inputMode="numeric"
                value={sizes[at]}
                onChange={(size) => setSizes(sizes.map((old, other) => (other === at ? size : old)))}
              />
            </div>
          ))}
        </div>
      )}
      <TextInput
        label="Input shapes"
        placeholder={example || "name:1,128"}
        invalid={invalid}
        value={typed}
        onChange={setTyped}
      />
      <Button type="submit">Fix inputs</Button>
    </form>
  );
}
