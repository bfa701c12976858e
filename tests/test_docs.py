"""The docs and the product name the same commands, flags and routes, and links lead somewhere."""

import re
from pathlib import Path

import click
import pytest

from mindview import notebook
from mindview.cli import COMMANDS, cli
from mindview.web.routing import all_routes

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text()
    for path in [ROOT / "README.md", ROOT / "frontend/README.md", *ROOT.glob("docs/*.md")]
}
TEXT = "\n".join(PAGES.values())
ROUTES = {route.path for route in all_routes()} | {"/openapi.json"}


def code_in(text):
    """Each line of the code blocks, and each span of inline code."""
    parts = text.replace("\\\n", " ").split("```")
    return "\n".join(parts[1::2]).splitlines() + re.findall(r"`([^`\n]+)`", "".join(parts[::2]))


def options_of(name):
    command = cli.get_command(click.Context(cli), name)
    return [
        option for option in command.get_params(click.Context(command)) if isinstance(option, click.Option)
    ]


def test_documented_commands_and_flags_exist():
    found = [match for code in code_in(TEXT) if (match := re.match(r"(\$ |%)?mindview ([^#]*)", code))]
    assert len(found) > 30
    for prompt, line in (match.groups() for match in found):
        first = line.split()[0]
        assert first in COMMANDS or not re.fullmatch("[a-z]+", first) or first in ("logs", "runs"), line
        options = options_of(first if first in COMMANDS else "serve")
        options += notebook._show.params if prompt == "%" else []
        known = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"(?<=[ \[])--?[a-z][\w-]*", f" {line}")) <= known | {"--version"}, line


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented(name, run_cli):
    assert f"mindview {name}" in TEXT
    assert run_cli(name, "--help")[0] == 0
    for option in options_of(name):
        flags = *option.opts, *option.secondary_opts
        assert option.hidden or any(re.search(rf"{flag}\b", TEXT) for flag in flags), flags


def test_documented_routes_exist_and_the_api_page_has_them_all():
    assert set(re.findall(r"/api/v1(/[\w/.-]*\w)", TEXT)) <= ROUTES
    listed = {code.partition("?")[0] for code in code_in(PAGES[ROOT / "docs/api.md"]) if code.startswith("/")}
    assert {path.removeprefix("/api/v1") for path in listed} - {""} == ROUTES


def test_links_lead_somewhere():
    def anchors(page):
        return {
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", page)
        }

    linked = set()
    for path, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked.add(target := (path.parent / file).resolve() if file else path)
            assert target.exists(), (path.name, file)
            assert not anchor or anchor in anchors(PAGES[target]), (path.name, file, anchor)
    assert set((ROOT / "docs").rglob("*.*")) <= linked
