"""The graph views in a browser."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.conftest import Server
from tests.support import SAMPLES, Log, field
from tests.support.models import AWKWARD_NAMES, graphdef


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    server = Server(SAMPLES, "--port", 0, "--workspace", tmp_path_factory.mktemp("workspace"))
    yield server.loaded()
    server.stop()


def id_of(server, name):
    return next(graph["id"] for graph in server.get("graphs")["graphs"] if graph["name"] == name)


def box(page, text):
    """The first box with this text: a group comes before its members."""
    return page.locator("g[data-box]").filter(has=page.locator("text", has_text=text)).first


def selected(page):
    return page.locator("g[data-selected]")


def test_every_sample_graph_opens(samples, page):
    listed = samples.get("graphs")
    assert not listed["unreadable"]
    files = {
        path.name
        for pattern in ("*.onnx", "*.pt2", "*.pb", "*.mindir", "ge_*")
        for path in SAMPLES.rglob(pattern)
    }
    assert files < {graph["name"] for graph in listed["graphs"]}
    formats = {"anf", "mindir", "onnx", "pt2", "graphdef", "keras", "ge_onnx", "dataset"}
    assert formats <= {graph["format"] for graph in listed["graphs"]}
    page.goto(f"{samples.url}?view=graphs")
    for graph in listed["graphs"]:
        page.get_by_label("Graph", exact=True).select_option(graph["id"])
        picture = samples.get("graphs/layout", id=graph["id"])["picture"]
        assert len(picture["boxes"]) > 1
        assert not picture["notes"]
        canvas = page.get_by_label(f"Graph: {graph['name']}")
        expect(canvas.locator("g[data-box]")).to_have_count(len(picture["boxes"]))


def test_explore_a_graph(samples, page):
    page.goto(f"{samples.url}?view=graphs&graph={id_of(samples, 'mixed.onnx')}")
    details = page.get_by_label("Details")
    box(page, "encoder").dblclick()
    expect(box(page, "encoder")).to_have_attribute("data-open", "true")

    page.keyboard.press("/")
    page.keyboard.type("nonzero")
    page.keyboard.press("Enter")
    expect(selected(page)).to_contain_text("NonZero")
    expect(selected(page)).to_be_in_viewport()
    expect(page.get_by_label("Breadcrumbs")).to_contain_text("select")
    details.get_by_label("Inputs").get_by_role("button").click()
    expect(selected(page)).to_contain_text("Greater")
    details.get_by_role("button", name="Upstream").click()
    expect(box(page, "NonZero")).to_have_attribute("data-dim", "true")

    page.wait_for_url("**trace=upstream*")
    page.reload()
    expect(selected(page)).to_contain_text("Greater")
    expect(box(page, "encoder")).to_have_attribute("data-open", "true")
    page.get_by_role("application").press("ArrowDown")
    expect(selected(page)).to_contain_text("NonZero")

    lens = page.get_by_role("application").locator("> g")
    for move in (
        lambda: page.get_by_label("Minimap").click(position={"x": 3, "y": 3}),
        lambda: page.get_by_label("Fit", exact=True).click(),
    ):
        before = lens.get_attribute("transform")
        move()
        expect(lens).not_to_have_attribute("transform", before)


def test_shape_overlay(samples, page):
    page.goto(f"{samples.url}?view=graphs&graph={id_of(samples, 'transformer_block.onnx')}")
    page.get_by_role("button", name="Shapes").click()
    rows = page.get_by_role("table", name="Scenarios").locator("tr")
    expect(rows).to_have_count(5)
    expect(rows.first).to_contain_text("Not Applicable")
    expect(box(page, "cause")).to_contain_text("input")
    page.get_by_label("Input shapes").fill("input:2,16,32")
    page.keyboard.press("Enter")
    expect(rows.first.get_by_text("Applicable", exact=True)).to_be_visible()
    expect(page.get_by_role("application")).to_contain_text("2×16×96")


def test_names_stay_text_through_updates_diffs_and_files(serve, page, tmp_path):
    nodes = [(name, f"Op{number}") for number, name in enumerate(AWKWARD_NAMES)]
    log = Log(tmp_path / "live")
    log.write(log.event(0, field(4, graphdef(*nodes))))
    (tmp_path / "live" / "old.pb").write_bytes(graphdef(*nodes))
    server = serve(tmp_path)
    page.goto(server.url)
    expect(box(page, AWKWARD_NAMES[2])).to_be_visible()

    def save(kind):
        page.get_by_label("Save the picture").click()
        with page.expect_download() as download:
            page.get_by_role("menuitem", name=kind).click()
        return download.value.path().read_bytes()

    assert AWKWARD_NAMES[2] in ElementTree.fromstring(save("SVG")).itertext()
    assert save("PNG").startswith(b"\x89PNG")

    nodes[2] = AWKWARD_NAMES[2], "Changed"
    log.append(log.event(1, field(4, graphdef(*nodes, ("extra", "Softmax")))))
    expect(box(page, "Softmax")).to_be_attached()

    page.get_by_role("button", name="Compare").click()
    page.get_by_label("Swap").click()
    differences = page.get_by_label("Differences", exact=True)
    expect(differences.get_by_label("Added")).to_contain_text("extra")
    expect(differences.get_by_label("Changed", exact=True)).to_contain_text("type: Op2 → Changed")
    differences.get_by_label("Changed", exact=True).get_by_role("button").click()
    expect(selected(page)).to_contain_text(["Op2", "Changed"])


def test_layers_with_their_costs_and_a_size_fixed_by_name(samples, page):
    page.goto(f"{samples.url}?view=graphs&graph={id_of(samples, 'open_image.pt2')}")
    page.get_by_role("button", name="Layers").click()
    panel = page.get_by_role("complementary", name="Layers")
    expect(panel).to_contain_text("at least 11,200")
    for name, size in {"s77": "0", "s53": "32", "s0": "32"}.items():
        panel.get_by_label(name, exact=True).fill(size)
    page.keyboard.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("'s77' takes one number")
    page.errors[:] = [error for error in page.errors if "400" not in error]
    panel.get_by_label("s77").fill("2")
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("3,039,392")
    expect(box(page, "stem")).to_contain_text("1.2M")
    panel.get_by_role("button", name="up aten").click()
    expect(selected(page)).to_contain_text("conv_transpose2d")
    expect(page.get_by_label("Details")).to_contain_text("262,144")


def test_inferred_shapes_follow_the_first_picture(serve, page):
    page.goto(serve(SAMPLES / "graphs" / "cnn.onnx").url)
    expect(page.get_by_role("application")).to_contain_text("1×6×12×12")
    expect(page.get_by_text("Inferring shapes")).to_have_count(0)


@pytest.mark.parametrize("query", ["view=graphs&graph=gone", "view=graph-diff&before={kept}&after=gone"])
def test_a_link_to_a_graph_that_is_gone_says_so(samples, page, query):
    page.goto(f"{samples.url}?{query.format(kept=id_of(samples, 'cnn.onnx'))}")
    expect(page.get_by_role("heading", name="no longer exists")).to_be_visible()
    expect(page.get_by_role("application")).to_have_count(0)
    page.get_by_role("button", name="Open another graph").click()
    expect(page.get_by_role("application").first).to_be_visible()
