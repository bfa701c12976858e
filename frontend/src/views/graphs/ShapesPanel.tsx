/** The shape analysis: the scenario table, what causes dynamic shapes, and the split into subgraphs. */
import { Download } from "lucide-react";
import { type Answer, apiUrl } from "@/api/client";
import { formatCount, plural } from "@/lib/format";
import { saveUrl } from "@/lib/save";
import { MARK_COLOURS, partLabel } from "@/model-graph/marks";
import { Heading, Hint, Legend, Panel, Row, Rows, Section } from "@/model-graph/Panel";
import type { Explorer } from "@/model-graph/useExplorer";
import { Badge, IconButton, Loading, Menu, MenuItem } from "@/ui";
import { InputSizes } from "./InputSizes";
import styles from "./panels.module.css";
import type { Shapes } from "./useShapes";

type Report = Answer<"/graphs/shapes">;

interface Props {
  shapes: Shapes;
  explorer: Explorer;
}

export function ShapesPanel({ shapes, explorer }: Props) {
  const { params, query } = shapes;
  const report = query.data;
  const saveText = (format: "text" | "markdown") =>
    saveUrl(apiUrl("/graphs/shapes/text", { ...params, format }));
  return (
    <Panel label="Shape analysis">
      <Heading title="Shape analysis">
        <Menu
          align="end"
          trigger={<IconButton small icon={Download} label="Save the report" disabled={!query.data} />}
        >
          <MenuItem onClick={() => saveText("text")}>Save as text</MenuItem>
          <MenuItem onClick={() => saveText("markdown")}>Save as Markdown</MenuItem>
          <MenuItem onClick={() => saveUrl(apiUrl("/graphs/shapes", params), "shapes.json")}>
            Save as JSON
          </MenuItem>
        </Menu>
      </Heading>
      <InputSizes
        explorer={explorer}
        example={report?.input_shape.replaceAll(/(?<=[:,])-1/g, "1")}
        error={report ? null : query.error}
      />
      {query.isPending && <Loading label="Analysing…" />}
      {report && (
        <>
          <Legend
            entries={(["static", "dynamic", "unknown"] as const).map((mark) => [
              MARK_COLOURS[mark],
              `${formatCount(report.counts[mark] ?? 0)} ${mark}`,
            ])}
          />
          <Scenarios report={report} />
          <Findings report={report} shapes={shapes} explorer={explorer} />
          {report.notes.map((note) => (
            <Hint key={note}>{note}</Hint>
          ))}
        </>
      )}
    </Panel>
  );
}

function Scenarios({ report }: { report: Report }) {
  return (
    <table aria-label="Scenarios" className={styles.scenarios}>
      <tbody>
        {report.scenarios.map(({ name, title, applicable, reason }) => (
          <tr key={name}>
            <th scope="row">{title}</th>
            <td>
              <Badge tone={applicable ? "success" : "neutral"}>
                {applicable ? "Applicable" : "Not Applicable"}
              </Badge>
            </td>
            <td>{reason}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Findings({ report, shapes, explorer }: Props & { report: Report }) {
  const toNode = (name: string) => ({
    current: explorer.place.node === name,
    onClick: () => explorer.selectNode(name),
  });
  const boundaries = report.boundaries.filter(({ source, target }) =>
    [null, source, target].includes(shapes.part),
  );
  return (
    <>
      <Section title="Inference stopped at" count={report.stops.length}>
        <Rows items={report.stops}>
          {({ node, op, reason }) => (
            <Row key={node} title={node} colour={MARK_COLOURS.unknown} aside={op} {...toNode(node)}>
              {reason}
            </Row>
          )}
        </Rows>
      </Section>
      <Section title="Causes of dynamic shapes" count={report.causes.length}>
        <Rows items={report.causes}>
          {({ node, op, reason }, index) => (
            <Row key={index} title={node} colour={MARK_COLOURS.cause} aside={op} {...toNode(node)}>
              {reason}
            </Row>
          )}
        </Rows>
      </Section>
      <Section
        title={report.split_by === "marks" ? "Subgraphs, by GE's marks" : "Subgraphs, by GE's rule"}
        count={report.subgraphs.length}
      >
        <Rows items={report.subgraphs}>
          {(part, index) => (
            <Row
              key={index}
              title={`${partLabel(index)} ${part.name}`}
              colour={part.static ? MARK_COLOURS.static : MARK_COLOURS.dynamic}
              aside={`${part.static ? "static" : "dynamic"}, ${plural(part.nodes.length, "node")}`}
              current={index === shapes.part}
              onClick={() => shapes.setPart(index === shapes.part ? null : index)}
            >
              {part.reason}
            </Row>
          )}
        </Rows>
      </Section>
      <Section title="Tensors that cross a boundary" count={boundaries.length}>
        <Rows items={boundaries}>
          {({ tensor, type, producer, source, target }, index) => (
            <Row
              key={index}
              title={tensor}
              colour={MARK_COLOURS.boundary}
              aside={`${partLabel(source)} → ${partLabel(target)}`}
              {...toNode(producer)}
            >
              {type}
            </Row>
          )}
        </Rows>
      </Section>
    </>
  );
}
