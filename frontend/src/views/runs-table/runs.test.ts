import { describe, expect, test } from "vitest";
import { quoteName, suggest } from "@/expressions/completion";
import { makeAxis } from "./axis";
import { type Brush, describeBrush, readBrushes, withinBrushes, writeBrushes } from "./brushes";
import { type Cell, formatCell, plotted, type Table } from "./cells";
import { arranged, byInterest, defaultColumns, differing, headingsOf, withResultFirst } from "./columns";
import { cycle, sorted } from "./sorting";

const rowsOf = (cells: readonly unknown[]) => cells.map((_, row) => row);

function tableOf(columns: Record<string, Cell[]>): Table {
  return { runs: rowsOf(Object.values(columns)[0]).map(String), columns: new Map(Object.entries(columns)) };
}

describe("sorting", () => {
  const cells = [10, null, "auto", "2e-1", "NaN", "Infinity", 9];
  const table = tableOf({ "hparam:x": cells, "last:y": [1, 0, 1, 0, 1, 0, 0] });
  const order = (...keys: string[]) => sorted(table, rowsOf(cells), keys).map((row) => cells[row]);

  test("blanks come last in both directions, and numbers in text are numbers", () => {
    expect(order("hparam:x")).toEqual(["2e-1", 9, 10, "Infinity", "auto", null, "NaN"]);
    expect(order("-hparam:x")).toEqual(["auto", "Infinity", 10, 9, "2e-1", null, "NaN"]);
  });

  test("later keys break ties", () => {
    expect(order("-last:y", "-name")).toEqual(["NaN", "auto", 10, 9, "Infinity", "2e-1", null]);
  });

  test("a heading cycles through both directions", () => {
    expect([cycle(["a"], "b", false), cycle(["a"], "b", true)]).toEqual([["b"], ["a", "b"]]);
    expect([cycle(["a", "b"], "a", true), cycle(["-a", "b"], "a", true)]).toEqual([["-a", "b"], ["b"]]);
  });
});

describe("columns", () => {
  test("a run without any hyperparameters makes none differ", () => {
    const table = tableOf({
      "hparam:same": [1, "1", null],
      "hparam:some": [1, null, null],
      "last:loss": [1, 1, null],
    });
    const columns = [...table.columns.keys()];
    expect(differing(table, columns, [0, 1, 2])).toEqual(["hparam:some", "last:loss"]);
    expect(differing(table, columns, [0, 1])).toEqual(["hparam:some"]);
  });

  test("the defaults prefer what differs and what was validated", () => {
    const hparams = Array.from({ length: 200 }, (_, index) => ({
      name: `h${index}`,
      differs: index >= 150,
      telling: index === 150,
    }));
    const metrics = ["eval_acc", "eval_loss"];
    const available = {
      hparams,
      metrics,
      common_metrics: metrics,
      main: "min:eval_loss",
      training_loss: null,
      validation_loss: null,
    };
    expect(
      withResultFirst(defaultColumns(available), available.main).map((column) =>
        headingsOf(column).join(": "),
      ),
    ).toEqual([
      ...["last", "min", "min step", "max"].map((lower) => `eval_loss: ${lower}`),
      "Hyperparameters: h150",
      ...["state", "step", "last point"].map((lower) => `Progress: ${lower}`),
      ...["last", "min", "max", "at min(eval_loss)"].map((lower) => `eval_acc: ${lower}`),
    ]);
    expect(byInterest(["value_loss", "Loss/val"])).toEqual(["Loss/val", "value_loss"]);
  });

  test("a metric's statistics stay together", () => {
    expect(arranged(["max:a:b", "last:c", "hparam:lr", "min:a:b"])).toEqual([
      "hparam:lr",
      "min:a:b",
      "max:a:b",
      "last:c",
    ]);
  });

  test("cells keep the digits that matter", () => {
    expect([123456789, 0.99999, Math.fround(0.01), false].map((cell) => formatCell(cell))).toEqual([
      "123456789",
      "0.99999",
      "0.01",
      "false",
    ]);
  });
});

describe("axes", () => {
  const spread = (value: (share: number) => number) =>
    Array.from({ length: 20 }, (_, index) => value(index / 19));
  const cases: [string, string, Cell[]][] = [
    ["rates", "log", spread((share) => 10 ** (-5 + 4 * share))],
    ["shares", "linear", spread((share) => 0.01 + share)],
    ["close values", "linear", spread((share) => 1e9 + share)],
    ["huge values", "linear", spread((share) => 1.7e308 * (2 * share - 1))],
    ["broken values", "linear", [...spread((share) => -share), null, "NaN", "Infinity"]],
    ["a grid", "steps", [0, 1e-4, "1e-4", 1e-2]],
    ["mixed types", "steps", ["adam", true, 3, null]],
    ["one value", "steps", [7, 7]],
    ["no value", "steps", [null, "NaN"]],
  ];

  test.each(cases)("of %s are %s, and a brush holds the lines that pass through it", (_, kind, cells) => {
    const axis = makeAxis(cells, true);
    expect(axis.kind).toBe(kind);
    for (const [from, to] of [
      [0, 1],
      [0, 0.45],
      [0.3, 0.655],
      [0.6, 1],
    ] as const) {
      const ends = axis.between([from, to]);
      const brushes = readBrushes(writeBrushes(ends ? [["hparam:x", ...ends]] : []));
      const held = ends ? rowsOf(cells).filter(withinBrushes(tableOf({ "hparam:x": cells }), brushes)) : [];
      const places = cells.map((cell) => axis.place(plotted(cell)));
      expect(held).toEqual(rowsOf(cells).filter((row) => places[row] >= from && places[row] <= to));
    }
    const labels = axis.ticks(5).map(({ label }) => label);
    expect(new Set(labels).size).toBe(labels.length);
  });

  test("brushes read as conditions, and broken ones are dropped", () => {
    const brushes: Brush[] = [
      ["max:acc", 0.9, "Infinity"],
      ["hparam:opt", "sgd", "sgd"],
      ["hparam:lr", null, null],
    ];
    expect(brushes.map(describeBrush)).toEqual(["max(acc) ≥ 0.9", "opt = sgd", "no lr"]);
    expect(readBrushes(["", "7", "null", '["run:name",1,2]', "[1"])).toEqual([]);
  });
});

describe("completion", () => {
  const names = ["lr", "val/accuracy", "accum", "batch size", "and"];
  const offered = (text: string) => suggest(text, text.length, names).suggestions;

  test("offers names for the last word, those that start with it first", () => {
    expect(offered("lr<1 and acc")).toEqual(["accum", "val/accuracy"]);
    expect(suggest("min(`batch s", 12, names)).toEqual({ start: 4, suggestions: ["`batch size`"] });
  });

  test("offers nothing in text, or for a whole name or keyword", () => {
    expect(['name == "acc', "lr", "lr < 1 and", "lr "].flatMap(offered)).toEqual([]);
  });

  test("quotes what the parser would not take for a name", () => {
    expect(["a/b-1", "In", "1e3", "a`b"].map(quoteName)).toEqual(["a/b-1", "`In`", "`1e3`", "`a``b`"]);
  });
});
