import { expect, test } from "vitest";
import { byImportance, combinedId, findChart, layoutSections, tagChart } from "./charts";
import { type Curve, needsWriteOrder } from "./curves";
import { groupRuns, hparamChoices, type Named, UNMATCHED } from "./groups";
import { type Look, legendOf, toTraces } from "./traces";
import { parseRange, readZoom, withZoom } from "./zoomKeys";

const runs = [
  { name: "adam/seed0", hparams: { lr: 0.001, seed: 0, batch: 8 } },
  { name: "adam/seed1", hparams: { lr: Math.fround(0.001), seed: 1, batch: 8 } },
  { name: "sgd/seed0", hparams: { lr: 0.1, seed: 0, batch: 8 } },
  { name: "baseline", hparams: {} },
].map((run) => ({ ...run, label: run.name, folders: [run.name] }) as Named);
const byName = new Map(runs.map((run) => [run.name, run]));
const groups = (keys: string[], pattern = "") => [...(groupRuns(byName, keys, pattern)?.of.values() ?? [])];

const owners = new Map(["a", "b", "g"].map((owner) => [owner, { label: owner, color: owner }]));
const look: Look = { owners, band: "deviation", axis: "step" };
const curve = (owner: string, tag: string, y = [1, 2]): Curve => ({ owner, tag, x: [0, 1], y, replaced: 0 });

test("runs group by hyperparameters, by name, or not at all", () => {
  expect(groups(["lr"])).toEqual(["lr=0.001", "lr=0.001", "lr=0.1", "no lr"]);
  expect(groups([], "(.*)/seed")).toEqual(["adam", "adam", "sgd", UNMATCHED]);
  expect(groups(["seed"], "adam|sgd")[1]).toBe("adam, seed=1");
  expect(groups([], "(")).toEqual([]);
  expect(hparamChoices(runs).map(([key]) => key)).toEqual(["lr", "seed", "batch"]);
});

test("each chart's zoom survives the URL, whatever its name", () => {
  const zoom = { x: [-1.5, 2e21], y: [1e-9, 1] } as const;
  const entries = withZoom(withZoom([], "a/b:c,d", zoom), "b:c,d", { x: [1, 2] });
  expect(readZoom(entries, "a/b:c,d")).toEqual(zoom);
  expect(withZoom(entries, "a/b:c,d", undefined)).toEqual(["1:2/b:c,d"]);
  expect(["", "1", "2:1", ":1", "1:x", "1:Infinity"].map(parseRange).filter(Boolean)).toEqual([]);
});

test("a chart's id leads back to its tags", () => {
  expect(findChart(combinedId(["a,b", "c"]), []).tags).toEqual(["a,b", "c"]);
  for (const tag of ["loss", "[1, 2]", "7"]) expect(findChart(tag, []).tags).toEqual([tag]);
});

test("several tags differ by dash, or in one run by colour", () => {
  const chart = findChart(combinedId(["train", "val"]), []);
  const alone = toTraces(chart, [curve("a", "train"), curve("a", "val")], look);
  expect(new Set(alone.map(({ color }) => color)).size).toBe(2);
  const two = toTraces(chart, [curve("a", "train"), curve("b", "val")], look);
  expect(two.map(({ color, dash }) => [color, Boolean(dash)])).toEqual([
    ["a", false],
    ["b", true],
  ]);
  expect(legendOf(chart, [], two, String).map(({ label }) => label)).toEqual(["train", "val", "a", "b"]);
});

test("a margin chart's band is that of its own run", () => {
  const bands = [{ value: "mid", lower: "low", upper: "high" }];
  const [{ items }] = layoutSections([
    { title: "", closed: false, charts: [{ title: "", patterns: [], tags: [], bands }] },
  ]);
  const curves = [
    curve("a", "mid"),
    curve("a", "low", [0, 0]),
    curve("a", "high", [5, 6]),
    curve("b", "mid"),
  ];
  expect(toTraces(items[0], curves, look).map(({ band }) => band?.map(({ y }) => y))).toEqual([
    [
      [0, 0],
      [5, 6],
    ],
    undefined,
  ]);
});

test("a group's band is its deviation or its range", () => {
  const spread = { mean: [4, 2], std: [1, Number.NaN], min: [0, 2], max: [9, 2] };
  const group = { ...curve("g", "loss", [4, 2]), spread: { drawn: spread, logged: spread, count: [3, 1] } };
  const edges = (band: Look["band"]) =>
    toTraces(tagChart("loss"), [group], { ...look, band })[0].band?.flatMap(({ y }) => y);
  expect(edges("deviation")).toEqual([3, 2, 5, 2]);
  expect(edges("range")).toEqual([0, 2, 9, 2]);
});

test("a group's tooltip quotes logged values, with the digits that tell them apart", () => {
  const drawn = { mean: [0.5, 0.6], std: [0, 0], min: [0.4, 0.5], max: [0.6, 0.7] };
  const logged = { mean: [0.5, 0.99997], std: [0, 1e-5], min: [0.4, 0.999957], max: [0.6, 0.999983] };
  const group = {
    ...curve("g", "acc", drawn.mean),
    raw: logged.mean,
    spread: { drawn, logged, count: [2, 2] },
  };
  const [trace] = toTraces(tagChart("acc"), [group], look);
  expect([trace.valueTitle, trace.raw?.[1], trace.details?.(1).Range]).toEqual([
    "Mean",
    0.99997,
    "0.99996 to 0.99998",
  ]);
});

test("jobs and ranks share their run's colour, and the latest job is solid", () => {
  const jobs = [0, 1].map((job) => ({
    ...curve("a", "loss"),
    line: { line: `job ${job + 1}`, job, rank: 0 },
  }));
  const traces = toTraces(tagChart("loss"), jobs, look);
  expect(traces.map(({ label, color, dash }) => [label, color, Boolean(dash)])).toEqual([
    ["a · job 1", "a", true],
    ["a · job 2", "a", false],
  ]);
  expect(legendOf(tagChart("loss"), jobs, traces).map(({ label }) => label)).toEqual(["job 2", "job 1"]);
});

test("a difference from the baseline is exact, marked as interpolated, or left out", () => {
  const curves = [
    { ...curve("a", "loss", [4, 2]), x: [0, 2] },
    { ...curve("b", "loss", [5, 1, 1]), x: [0, 1, 3] },
  ];
  const [own, other] = toTraces(tagChart("loss"), curves, { ...look, baseline: "a" });
  expect(own.details?.(0)["Δ baseline"]).toBe("baseline");
  expect([0, 1, 2].map((index) => other.details?.(index)["Δ baseline"])).toEqual(["+1", "≈ -2", ""]);
});

test("write order takes over from steps, but not for one line in a crowd or for replaced points", () => {
  const [odd, usual] = [{ ...curve("a", "loss"), unordered: true }, curve("b", "loss")];
  expect(needsWriteOrder([odd, usual], false)).toBe(true);
  expect(needsWriteOrder([odd, ...Array(20).fill(usual)], false)).toBe(false);
  expect(needsWriteOrder([{ ...odd, replaced: 3 }], true)).toBe(false);
  expect(needsWriteOrder([], false)).toBe(false);
});

test("a link to a tag as Keras logged it leads to both halves", () => {
  const known = ["loss", "train/epoch_loss", "train/loss", "validation/epoch_loss"];
  expect(findChart("epoch_loss", [], known).tags).toEqual(["train/epoch_loss", "validation/epoch_loss"]);
  expect(findChart("loss", [], known).tags).toEqual(["loss"]);
});

test("counters, learning rates and throughput come last", () => {
  const [results, rest] = [
    ["epoch_accuracy", "loss_epoch", "clr_loss"],
    ["epoch", "lr-Adam", "train/learning_rate", "eval/samples_per_second", "charts/SPS"],
  ];
  expect(byImportance([...rest, ...results])).toEqual([...results, ...rest]);
});
