"""`mindview graph`: count the operators of a model graph, or draw it."""

from collections import Counter
from pathlib import Path

import click

from mindview.cli.printing import json_option, warn
from mindview.errors import BadInput
from mindview.jsonify import to_json
from mindview.queries.graphs.files import (
    GRAPH_FORMATS,
    Graph,
    picture_svg,
    ports,
    read_file,
    summary,
    whole_picture,
)
from mindview.wording import printable


@click.command()
@click.argument("file")
@click.option("-o", "--output", metavar="FILE.svg", help="Also draw the graph, opened on its layers.")
@json_option
def command(file: str, output: str | None, as_json: bool) -> None:
    """Summarise the graph in FILE: a model file, a GE dump, or a log file that holds a graph."""
    if output and not output.lower().endswith(".svg"):
        raise BadInput(f"Cannot write {output}: graphs are drawn as SVG, so the name must end in .svg.")
    graph = read_graph(file)
    if output:
        _draw(graph, output)
    click.echo(to_json(summary(graph)) if as_json else _report(graph))


def read_graph(file: str) -> Graph:
    """Read a graph for a command, and print its warnings."""
    name = printable(file)
    graph = read_file(file, name)
    for warning in graph.warnings:
        warn(f"{name}: {warning}")
    return graph


def _draw(graph: Graph, output: str) -> None:
    picture = whole_picture(graph)
    for note in picture.notes:
        warn(note)
    try:
        Path(output).write_text(picture_svg(picture, graph.name), encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Cannot write {output}: {error.strerror or error}.") from error
    click.echo(printable(f"Wrote {output}"), err=True)


def _report(graph: Graph) -> str:
    facts = [("Format", GRAPH_FORMATS[graph.format].title), ("Name", graph.name)]
    facts += [(key.capitalize(), graph.attrs.get(key, "")) for key in ("producer", "opset")]
    for kind in "input", "output":
        facts += [(kind.title(), f"{name}  {tensor}".strip()) for name, tensor in ports(graph, kind).items()]
    counts = {
        "Weights": sum(node.parameters for node in graph.nodes),
        "Subgraphs": len(graph.subgraphs) - 1,
        "Operators": sum(graph.op_types.values()),
    }
    facts += [(title, f"{count:,}") for title, count in counts.items() if count]
    lines = [f"{title:<10} {value}" for title, value in facts if value]
    lines += [f"{count:>10,} {op}" for op, count in Counter(graph.op_types).most_common()]
    return "\n".join(map(printable, lines))
