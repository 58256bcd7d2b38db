"""Visualize the GLSL packing algorithm, which decides whether variables fit a device's limits."""

from html import escape

import ipywidgets as widgets

from glassroom.glsl import GlslError, parse_shader
from glassroom.glsl.packing import Packing, count_required_rows, flatten_variables, pack_items
from glassroom.reports.html import add_stylesheet

from ._common import create_reactive_html

EXAMPLES = {
    "A lit material": "vec3 normal, tangent, toEye, toLight;\nvec4 shadowCoord;\n"
    "vec2 uv, lightmapUv;\nfloat fog, wetness;",
    "Arrays stand upright": "float weights[9];",
    "Room left, but no fit": "vec3 colours[6];\nvec2 offsets[3];",
    "mat2 is not a vec4": "mat2 spin, skew;\nmat3 frame;\nvec2 uv;\nfloat depth[3];",
}
_ROW_HEIGHT, _COLUMN_WIDTH, _MARGIN = 26, 104, 30


def _render_grid(packing: Packing, row_count: int) -> str:
    parts = []
    for row in range(row_count):
        parts.append(
            f'<text x="22" y="{row * _ROW_HEIGHT + 18}" text-anchor="end" opacity=".7">{row + 1}</text>'
        )
        parts += [
            f'<rect x="{_MARGIN + x * _COLUMN_WIDTH}" y="{row * _ROW_HEIGHT}" '
            f'width="{_COLUMN_WIDTH}" height="{_ROW_HEIGHT}" '
            'fill="none" stroke="var(--gr-rule)"/>'
            for x in range(4)
        ]
    for index, placement in enumerate(packing.placements):
        item, x, y = placement.item, _MARGIN + placement.column * _COLUMN_WIDTH, placement.row * _ROW_HEIGHT
        color = f"hsl({index * 137 % 360} 70% 55%)"
        label = escape(item.name[: item.width * 13])
        parts.append(
            f'<rect x="{x + 2}" y="{y + 2}" '
            f'width="{item.width * _COLUMN_WIDTH - 4}" height="{item.height * _ROW_HEIGHT - 4}" '
            f'rx="5" stroke="{color}" fill="color-mix(in srgb, {color} 25%, var(--gr-background))"/>'
            f'<text x="{x + 9}" y="{y + 18}">{label}</text>'
        )
    description = "; ".join(
        f"{placement.item.name} at row {placement.row + 1}, column {placement.column + 1}"
        for placement in packing.placements
    )
    return (
        f'<svg width="{_MARGIN + 4 * _COLUMN_WIDTH + 1}" height="{row_count * _ROW_HEIGHT + 1}" '
        f'fill="currentColor" role="img" '
        f'aria-label="{escape(description)}">{"".join(parts)}</svg>'
    )


def render_html(declarations: str, row_count: int) -> str:
    """Return the link status and the grid for `declarations` on a device with `row_count` rows."""
    try:
        shader = parse_shader(f"{declarations}\nvoid main() {{}}", "vertex")
    except GlslError as error:
        line = min(declarations.count("\n", 0, error.offset), declarations.rstrip().count("\n")) + 1
        tone, message, grid = "warn", f"Line {line}: {error}", ""
    else:
        items = flatten_variables(
            variable for statement in shader.globals for variable, _ in statement.declarations
        )
        packing, required_row_count = pack_items(items, row_count), count_required_rows(items)
        free_cell_count = 4 * row_count - sum(
            placement.item.width * placement.item.height for placement in packing.placements
        )
        tone, message = "good", f"✓ Links. It would with as few as {required_row_count} rows."
        if packing.unplaced_items:
            names = ", ".join(item.name for item in packing.unplaced_items[:6])
            tone = "bad"
            message = (
                f"✕ Does not link. It needs {required_row_count} rows: "
                f"no place for {names}, with {free_cell_count} cells free."
            )
        grid = _render_grid(packing, row_count)
    header = f'<div class="gr-head gr-{tone}" role="status">{escape(message)}</div>'
    return add_stylesheet(f'<div class="gr-view">{header}{grid}</div>')


class PackingGrid(widgets.HBox):  # type: ignore[misc]
    """Enter GLSL declarations, and set the number of rows that the device has."""

    def __init__(self) -> None:
        self.example = widgets.Dropdown(options=EXAMPLES, description="Example")
        self.declarations = widgets.Textarea(self.example.value, description="GLSL", rows=7)
        self.rows = widgets.IntSlider(8, min=4, max=32, description="Rows")
        self.output = create_reactive_html(render_html, self.declarations, self.rows)
        self.output.layout.width = "460px"
        controls = widgets.VBox([self.example, self.declarations, self.rows], layout={"margin": "0 16px 0 0"})
        super().__init__([controls, self.output], layout={"flex_flow": "row wrap"})
        widgets.dlink((self.example, "value"), (self.declarations, "value"))
