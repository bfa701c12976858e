"""`mindview graph`: count the operators, weights and FLOPs of a model graph, or draw it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec.structs import asdict

from mindview.cli.columns import aligned
from mindview.cli.printing import json_option, warn
from mindview.cli.saving import save
from mindview.errors import BadInput
from mindview.jsonify import to_json
from mindview.queries.graphs import files
from mindview.queries.graphs.summary import GraphSummary, summarise
from mindview.wording import printable

input_shape_option = click.option(
    "--input-shape",
    "--input_shape",
    "input_shapes",
    multiple=True,
    metavar="NAME:1,128",
    help="Fix an input's dimensions, or a named size as batch=1; repeats, or takes several joined by ';'.",
)


@click.command()
@click.argument("file")
@click.option("-o", "--output", metavar="FILE.svg", help="Also draw the graph, opened on its layers.")
@click.option("--layers", "with_layers", is_flag=True, help="List the weights and FLOPs of each layer.")
@input_shape_option
@json_option
def command(
    file: str, output: str | None, with_layers: bool, input_shapes: Sequence[str], as_json: bool
) -> None:
    """Summarise the graph in FILE: a model file, a GE dump, or a log file that holds a graph."""
    if output and not output.lower().endswith(".svg"):
        raise BadInput(f"Cannot write {output}: graphs are drawn as SVG, so the name must end in .svg.")
    explorer = read_graph(file)
    layers = explorer.layers(input_shapes) if with_layers else None
    summary = summarise(explorer, input_shapes)
    if output:
        _draw(explorer, input_shapes, output)
    if as_json:
        click.echo(to_json(asdict(summary) | ({"layers": layers.layers} if layers else {})))
        return
    lines = _facts(summary)
    if layers:
        lines += ["", *_table(layers)]
    else:
        lines += [f"{count:>10,} {op}" for op, count in Counter(summary.op_types).most_common()]
    if notes := layers.notes if layers else summary.notes:
        lines += ["", *notes]
    click.echo("\n".join(map(printable, lines)))


def read_graph(file: str) -> files.Explorer:
    """Read a graph for a command, and print its warnings."""
    name = printable(file)
    graph = files.read_file(file, name)
    for warning in graph.warnings:
        warn(f"{name}: {warning}")
    return files.Explorer(graph)


def _draw(explorer: files.Explorer, input_shapes: Sequence[str], output: str) -> None:
    picture = files.whole_picture(explorer, input_shapes)
    for note in picture.notes:
        warn(note)
    save([files.picture_svg(picture, explorer.graph.name).encode()], Path(output))
    click.echo(printable(f"Wrote {output}"), err=True)


def _facts(summary: GraphSummary) -> list[str]:
    facts = [("Format", files.GRAPH_FORMATS[summary.format].title), ("Name", summary.name)]
    facts += [(key.capitalize(), summary.attributes.get(key, "")) for key in ("producer", "opset")]
    for title, ports in ("Input", summary.inputs), ("Output", summary.outputs):
        facts += [(title, f"{name}  {tensor}".strip()) for name, tensor in ports.items()]
    for title, measure in zip(("Weights", "Size", "FLOPs"), files.MEASURES, strict=True):
        if number := getattr(summary, measure) or summary.at_least.get(measure):
            text = files.rounded(number, measure) if measure == "weight_bytes" else f"{number:,}"
            facts.append((title, "at least " * (measure in summary.at_least) + text))
    counts = {"Subgraphs": summary.subgraphs, "Operators": summary.ops}
    facts += [(title, f"{count:,}") for title, count in counts.items() if count]
    return [f"{title:<10} {value}" for title, value in facts if value]


def _table(layers: files.Layers) -> list[str]:
    rows = [["Layer", "Type", "Output", "Weights", "Size", "FLOPs"]]
    for layer in layers.layers:
        numbers = (files.in_short(layer.cost, measure).removesuffix(" params") for measure in files.MEASURES)
        rows.append(["  " * layer.depth + layer.title, layer.op, layer.output, *numbers])
    return aligned(zip(*rows, strict=True), to_the_left=(0, 1, 2))
