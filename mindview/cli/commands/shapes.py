"""`mindview shapes`: which parts of a model graph have static shapes."""

import shutil
from collections.abc import Sequence

import click
from msgspec.structs import asdict

from mindview.cli.commands.graph import input_shape_option, read_graph
from mindview.cli.printing import json_option
from mindview.jsonify import to_json
from mindview.queries.graphs.files import ALL_DYNAMIC, MIN_STATIC_OPS, as_markdown, as_text


@click.command()
@click.argument("file")
@input_shape_option
@click.option(
    "--min-static-ops",
    type=click.IntRange(min=ALL_DYNAMIC),
    default=MIN_STATIC_OPS,
    show_default=True,
    help="A smaller static group turns dynamic; -1 makes everything dynamic.",
)
@click.option("--all", "everything", is_flag=True, help="List every operator, and shorten no list.")
@click.option("--format", type=click.Choice(["text", "markdown", "json"]), default="text", show_default=True)
@click.option("--markdown", is_flag=True, help="Print the result as Markdown.")
@json_option
def command(
    file: str,
    input_shapes: Sequence[str],
    min_static_ops: int,
    everything: bool,
    format: str,
    markdown: bool,
    as_json: bool,
) -> None:
    """Say which parts of the graph in FILE are static or dynamic, why, and how it can be compiled.

    This is an analysis of the file, not a compiler's verdict.
    """
    explorer = read_graph(file)
    analysis = explorer.analysis(input_shapes, min_static_ops)
    marks = {
        node.name: mark
        for node, mark in zip(explorer.graph.nodes, analysis.marks, strict=True)
        if node.kind == "operator"
    }
    if as_json or format == "json":
        click.echo(to_json(asdict(analysis.report) | {"operators": marks}))
    elif markdown or format == "markdown":
        click.echo(as_markdown(analysis.report, marks if everything else None))
    else:
        width = shutil.get_terminal_size((120, 24)).columns
        click.echo(as_text(analysis.report, marks if everything else None, width))
