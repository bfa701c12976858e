"""Draw a graph as an SVG file that needs no other file."""

from collections.abc import Sequence
from html import escape

from msgspec.structs import replace

from mindview.graphs.view.explorer import Explorer
from mindview.graphs.view.labels import CAPTION_PX, LINE_HEIGHT, LINE_PX, TITLE_PX, shorten
from mindview.graphs.view.overlays import Overlay
from mindview.graphs.view.picture import Arrow, Box, Picture
from mindview.graphs.view.scene import compose
from mindview.graphs.view.viewpoint import choose, open_levels

CAPTION_MARGIN = 160
BAND_HEIGHT = 24
INK, FAINT, LINE = "#1c2230", "#5b6475", "#8a93a3"


def whole_picture(explorer: Explorer, input_shape: Sequence[str] = ()) -> Picture:
    """A file cannot be clicked open, so it shows as many whole levels as fit; repeated layers stay folded."""
    tree = explorer.tree()
    view = choose(tree)
    view.open.update(open_levels(tree, tree.root, folds=False))
    return compose(tree, view, Overlay(), explorer.tensors(input_shape), explorer.cache)


def picture_svg(picture: Picture, title: str) -> str:
    width = picture.width + 2 * CAPTION_MARGIN
    size = f'width="{width}" height="{picture.height}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}'
        f' viewBox="{-CAPTION_MARGIN} 0 {width} {picture.height}"'
        f' font-family="Inter, Helvetica, Arial, sans-serif" font-size="{LINE_PX}">',
        f"<title>{escape(shorten(title, 200))}</title>",
        '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">'
        f'<path d="M0 0.5L8 4L0 7.5z" fill="{LINE}"/></marker>',
        f'<rect x="{-CAPTION_MARGIN}" {size} fill="#fff"/>',
        *(
            _rect(box, f'fill="{LINE}" fill-opacity="0.07" stroke="#cfd4dd"')
            for box in picture.boxes
            if box.open
        ),
        *map(_arrow, picture.arrows),
        *map(_box, picture.boxes),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _rect(box: Box, paint: str) -> str:
    return f'<rect x="{box.x}" y="{box.y}" width="{box.width}" height="{box.height}" rx="6" {paint}/>'


def _text(text: str, x: float, y: float, paint: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {paint}>{escape(text)}</text>'


def _arrow(arrow: Arrow) -> str:
    looks = ' marker-end="url(#tip)"' * arrow.tip + ' stroke-dasharray="4 3"' * arrow.control
    looks += ' opacity="0.25"' * arrow.detached
    path = f'<path d="{arrow.path}" fill="none" stroke="{LINE}"{looks}/>'
    caption, small = arrow.caption, f'fill="{FAINT}" font-size="{CAPTION_PX}"'
    return path + (
        _text(caption.text, caption.x, caption.y, f'{small} text-anchor="{caption.anchor}"')
        if caption
        else ""
    )


def _box(box: Box) -> str:
    title = box.title + f" ×{box.repeats:,}" * (box.repeats > 1)
    bold = f'font-size="{TITLE_PX}" font-weight="600" fill="{INK}"'
    if box.open:
        plain = f'dx="8" font-size="{LINE_PX}" font-weight="400" fill="{FAINT}"'
        halo = 'stroke="#f7f8f9" stroke-width="5" paint-order="stroke"'
        words = f"{escape(title)}<tspan {plain}>{escape(box.lines[0])}</tspan>"
        return f'<text x="{box.x + 12}" y="{box.y + 20}" {bold} {halo}>{words}</text>'
    middle = box.x + box.width / 2
    parts = [f"<title>{escape(shorten(box.name, 500))}</title>", _rect(box, 'fill="#fff"')]
    if box.kind == "operator":
        band = replace(box, height=BAND_HEIGHT) if box.lines else box
        parts += [_rect(box, f'fill="none" stroke="{box.colour}"'), _rect(band, f'fill="{box.colour}"')]
        bold = bold.replace(INK, "#fff")
    else:
        parts.append(_rect(box, f'fill="{box.colour}" fill-opacity="0.1" stroke="{box.colour}"'))
    parts.append(_text(title, middle, box.y + (17 if box.lines else 20), bold))
    for row, line in enumerate(box.lines):
        parts.append(_text(line, middle, box.y + BAND_HEIGHT + LINE_HEIGHT * (row + 1), f'fill="{FAINT}"'))
    return f'<g text-anchor="middle">{"".join(parts)}</g>'
