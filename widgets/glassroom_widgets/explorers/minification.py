"""A checkerboard floor that extends to the horizon: the left half without mipmaps, the right half with them."""

import ipywidgets as widgets
import numpy as np
import pythreejs as three

from glassroom.gl.formats import format_bytes

from ._common import observe_controls, render_status

TEXTURE_SIZE, _CHECKER_SIZE = 128, 16  # In texels.
_FLOOR_EXTENT, _TILE_SIZE = 200, 2  # In metres.
_WIDTH, _HEIGHT = 720, 260
FILTERS = {
    "LINEAR_MIPMAP_NEAREST": ("LinearMipMapNearestFilter", 1),
    "LINEAR_MIPMAP_LINEAR": ("LinearMipMapLinearFilter", 1),
    "Anisotropic": ("LinearMipMapLinearFilter", 16),
}
_LEVEL_COUNT = TEXTURE_SIZE.bit_length()
_VERTEX_SHADER = f"""
varying vec2 texel;
void main() {{
  texel = position.xy * {TEXTURE_SIZE / _TILE_SIZE};
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}}"""
_FRAGMENT_SHADER = f"""
varying vec2 texel;
void main() {{
  float step = max(length(dFdx(texel)), length(dFdy(texel)));
  float hue = clamp(floor(log2(step) + 0.5), 0.0, {_LEVEL_COUNT - 1}.0) / {_LEVEL_COUNT}.0;
  gl_FragColor = vec4(clamp(abs(fract(hue + vec3(3, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0), 0.45);
}}"""


def _create_floor(material: three.Material, center_x: float, width: float) -> three.Mesh:
    mesh = three.Mesh(
        three.PlaneBufferGeometry(width, 2 * _FLOOR_EXTENT), material, position=(center_x, 0, 0)
    )
    mesh.quaternion = (-(0.5**0.5), 0, 0, 0.5**0.5)
    return mesh


def _create_checker_material(filter_: str, anisotropy: int) -> three.MeshBasicMaterial:
    is_dark = (np.indices((TEXTURE_SIZE, TEXTURE_SIZE)) // _CHECKER_SIZE).sum(0) % 2
    texture = three.DataTexture(
        data=np.array([(240, 236, 224, 255), (30, 38, 60, 255)], np.uint8)[is_dark],
        minFilter=filter_,
        magFilter="LinearFilter",
        generateMipmaps="MipMap" in filter_,
        anisotropy=anisotropy,
        wrapS="RepeatWrapping",
        wrapT="RepeatWrapping",
        repeat=(_FLOOR_EXTENT / _TILE_SIZE, 2 * _FLOOR_EXTENT / _TILE_SIZE),
    )
    return three.MeshBasicMaterial(map=texture)


def render_caption(filter_: str, show_levels: bool) -> str:
    sizes = [4 * (TEXTURE_SIZE >> level) ** 2 for level in range(_LEVEL_COUNT)]
    halves = (
        f'<div style="display: grid; grid-template-columns: 1fr 1fr; text-align: center">'
        f"<span><strong>No mipmaps</strong>: {format_bytes(sizes[0])}</span>"
        f"<span><strong>{filter_}</strong>: {format_bytes(sum(sizes))}, "
        f"{sum(sizes) / sizes[0] - 1:.1%} more</span></div>"
    )
    swatches = " ".join(
        f'<span style="white-space: nowrap; border-bottom: 4px solid hsl({360 * level // _LEVEL_COUNT} 100% 50%); '
        f'margin-right: 12px">{level}: {TEXTURE_SIZE >> level}×{TEXTURE_SIZE >> level}</span>'
        for level in range(_LEVEL_COUNT)
    )
    legend = (
        f'<div>Level {swatches}</div><div class="gr-muted">The colours are a model: the level that suits '
        "each pixel without anisotropy. A GPU may choose a little differently.</div>"
    )
    return render_status(halves + legend * show_levels, f"width: {_WIDTH}px")


class Minification(widgets.VBox):  # type: ignore[misc]
    """Move the camera, and select the minification filter of the right half."""

    def __init__(self) -> None:
        self.filter = widgets.RadioButtons(options=list(FILTERS), index=1, description="Right half")
        self.filter.layout.width = "380px"
        self.distance = widgets.FloatSlider(0, min=0, max=2, step=0.01, description="Walk (m)")
        self.height = widgets.FloatSlider(1.5, min=0.3, max=8, step=0.1, description="Height (m)")
        self.show_levels = widgets.Checkbox(False, description="Colour the levels")
        self.caption = widgets.HTML()
        self.camera = three.PerspectiveCamera(
            fov=35, aspect=_WIDTH / _HEIGHT, near=0.1, far=2 * _FLOOR_EXTENT
        )
        self.camera.quaternion = (-0.11, 0, 0, 0.994)
        self.floors = {
            name: _create_floor(_create_checker_material(*sampling), _FLOOR_EXTENT / 2, _FLOOR_EXTENT)
            for name, sampling in FILTERS.items()
        }
        level_material = three.ShaderMaterial(
            vertexShader=_VERTEX_SHADER, fragmentShader=_FRAGMENT_SHADER, extensions={"derivatives": True}
        )
        level_material.transparent, level_material.depthTest = True, False
        self.level_overlay = _create_floor(level_material, _FLOOR_EXTENT / 2, _FLOOR_EXTENT)
        unmipmapped_floor = _create_floor(
            _create_checker_material("LinearFilter", 1), -_FLOOR_EXTENT / 2, _FLOOR_EXTENT
        )
        scene = three.Scene(
            children=[unmipmapped_floor, *self.floors.values(), self.level_overlay, self.camera],
            background="#7f9cc0",
        )
        self.view = three.Renderer(scene=scene, camera=self.camera, width=_WIDTH, height=_HEIGHT)
        controls = widgets.HBox([widgets.VBox([self.distance, self.height, self.show_levels]), self.filter])
        super().__init__([self.view, self.caption, controls])
        observe_controls(self._update, self.filter, self.distance, self.height, self.show_levels)

    def _update(self) -> None:
        self.camera.position = (0, self.height.value, -self.distance.value)
        for name, floor in self.floors.items():
            floor.visible = name == self.filter.value
        self.level_overlay.visible = self.show_levels.value
        self.caption.value = render_caption(self.filter.value, self.show_levels.value)
