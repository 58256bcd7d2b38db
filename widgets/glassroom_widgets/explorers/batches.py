"""One scene rendered with three strategies: a draw call per building, one merged mesh, and instancing."""

import itertools
from dataclasses import dataclass
from functools import cache

import ipywidgets as widgets
import numpy as np
import pythreejs as three
from numpy.typing import NDArray

from ._common import observe_controls

FloatArray = NDArray[np.float32]
STRATEGIES = SEPARATE, MERGED, INSTANCED = "Separate", "Merged", "Instanced"
MAX_SHAPES = 8
_GRID_SIZE, _WIDTH, _HEIGHT = 10, 720, 280
_GRID = np.arange(_GRID_SIZE) - (_GRID_SIZE - 1) / 2
# Sorted by distance from the origin, so that every prefix is roughly circular.
POSITIONS = np.array(
    sorted(itertools.product(_GRID, _GRID), key=lambda position: np.hypot(*position)), np.float32
)

# The color depends only on uniforms, so it identifies the draw call. The instance offset is two scalar
# attributes because pythreejs sets `itemSize` to 1 on every instanced attribute.
_VERTEX_SHADER = """
attribute float light;
#ifdef INSTANCED
attribute float east, south;
#else
const float east = 0.0, south = 0.0;
#endif
uniform float hue;
varying vec3 colour;
void main() {
  colour = light * (0.64 + 0.34 * cos(hue + dot(modelMatrix[3].xz, vec2(2.4, 3.9)) + vec3(0, 2.1, 4.2)));
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position + vec3(east, 0, south), 1);
}"""
_FRAGMENT_SHADER = "varying vec3 colour; void main() { gl_FragColor = vec4(colour, 1); }"


@cache
def build_shape(shape_index: int) -> FloatArray:
    """Return the triangles of a tower with a pointed roof. Each vertex is (x, y, z, brightness)."""
    side_count, radius, height = (
        4 + 2 * (shape_index % 3),
        0.42 - 0.025 * shape_index,
        0.4 + 0.17 * (3 * shape_index % MAX_SHAPES),
    )
    vertices: list[tuple[float, ...]] = []
    for side in range(side_count):
        angles = (side + np.array([0.5, 1.5])) * 2 * np.pi / side_count
        (x, next_x), (z, next_z) = radius * np.sin(angles), radius * np.cos(angles)
        light = 0.68 + 0.22 * float(np.cos(angles.mean() - 0.3))
        eaves = [(x, height, z), (next_x, height, next_z)]
        wall = [(x, 0, z), (next_x, 0, next_z), eaves[1], (x, 0, z), eaves[1], eaves[0]]
        vertices += [(*vertex, light) for vertex in wall]
        vertices += [(*vertex, light + 0.2) for vertex in (*eaves, (0, height + 0.4, 0))]
    return np.array(vertices, np.float32)


def merge_buildings(building_count: int, shape_count: int) -> FloatArray:
    translated = (
        build_shape(index % shape_count) + np.array([x, 0, z, 0], np.float32)
        for index, (x, z) in enumerate(POSITIONS[:building_count])
    )
    return np.concatenate(list(translated))


def get_instance_positions(building_count: int, shape_count: int) -> list[FloatArray]:
    """Return the instance positions of each shape that is in use."""
    return [
        POSITIONS[shape_index:building_count:shape_count]
        for shape_index in range(min(shape_count, building_count))
    ]


@dataclass(frozen=True)
class Cost:
    """`update_bytes` is the upload size if every building moves."""

    draw_count: int
    buffer_bytes: int
    update_bytes: int


def compute_costs(building_count: int, shape_count: int) -> dict[str, Cost]:
    used_shape_count = len(get_instance_positions(building_count, shape_count))
    mesh_bytes, position_bytes = (
        sum(build_shape(shape_index).nbytes for shape_index in range(used_shape_count)),
        POSITIONS[:building_count].nbytes,
    )
    merged = merge_buildings(building_count, shape_count)
    return {
        SEPARATE: Cost(building_count, mesh_bytes, position_bytes),
        MERGED: Cost(1, merged.nbytes, merged[:, :3].nbytes),
        INSTANCED: Cost(used_shape_count, mesh_bytes + position_bytes, position_bytes),
    }


def _render_table(costs: dict[str, Cost], selected_strategy: str) -> str:
    header_cells = "".join(
        f"<th>{heading}</th>" for heading in ("", "Draws", "Bytes in buffers", "Bytes to move them all")
    )
    rows = "".join(
        f'<tr style="font-weight: {700 if strategy == selected_strategy else 400}">'
        f"<td>{'▸ ' * (strategy == selected_strategy)}{strategy}</td>"
        f"<td>{cost.draw_count}</td><td>{cost.buffer_bytes:,}</td><td>{cost.update_bytes:,}</td></tr>"
        for strategy, cost in costs.items()
    )
    return (
        f'<table style="width: {_WIDTH}px; table-layout: fixed; text-align: right; line-height: 1.6">'
        '<caption style="caption-side: bottom; text-align: right">Each draw paints in one colour. Drag to '
        f"look around.</caption><tr>{header_cells}</tr>{rows}</table>"
    )


def _create_geometry(vertices: FloatArray, positions: FloatArray | None = None) -> three.BufferGeometry:
    columns = {"position": vertices[:, :3], "light": vertices[:, 3]}
    attributes = {
        name: three.BufferAttribute(array.copy(), normalized=False) for name, array in columns.items()
    }
    if positions is None:
        return three.BufferGeometry(attributes=attributes)
    for name, array in zip(("east", "south"), positions.T, strict=True):
        attributes[name] = three.InstancedBufferAttribute(array.copy(), normalized=False, meshPerAttribute=1)
    return three.InstancedBufferGeometry(attributes=attributes, maxInstancedCount=len(positions))


def _create_material(hue: float, prefix: str = "") -> three.ShaderMaterial:
    return three.ShaderMaterial(
        vertexShader=prefix + _VERTEX_SHADER,
        fragmentShader=_FRAGMENT_SHADER,
        uniforms={"hue": {"value": hue}},
    )


class Batches(widgets.VBox):  # type: ignore[misc]
    """Select a batching strategy and the scene size, and stop the frame after any draw call."""

    def __init__(self) -> None:
        self.strategy = widgets.ToggleButtons(options=STRATEGIES)
        self.buildings = widgets.IntSlider(60, min=1, max=len(POSITIONS), description="Buildings")
        self.shapes = widgets.IntSlider(3, min=1, max=MAX_SHAPES, description="Shapes")
        self.buildings.continuous_update = self.shapes.continuous_update = False
        self.draw_limit = widgets.IntSlider(description="Draws run")
        self.table = widgets.HTML()
        self.town = three.Group()
        self._default_material = _create_material(-0.6)
        self._instanced_materials = [
            _create_material(2.4 * shape_index, "#define INSTANCED") for shape_index in range(MAX_SHAPES)
        ]
        self._geometries = [_create_geometry(build_shape(shape_index)) for shape_index in range(MAX_SHAPES)]
        self._separate_meshes = [
            three.Mesh(self._geometries[0], self._default_material, position=(x, 0, z))
            for x, z in POSITIONS.tolist()
        ]
        self._batched_meshes: list[three.Mesh] = []  # Recreated after each change.
        self._meshes: list[three.Mesh] = []

        camera = three.PerspectiveCamera(fov=27, aspect=_WIDTH / _HEIGHT, position=(8, 8, 14))
        camera.lookAt((0, 0, 0))
        ground = three.GridHelper(_GRID_SIZE, _GRID_SIZE, "#39425c", "#39425c")
        scene = three.Scene(children=[ground, self.town, camera], background="#10141f")
        orbit = three.OrbitControls(controlling=camera, enableZoom=False, enablePan=False)
        view = three.Renderer(scene, camera, [orbit], antialias=True, width=_WIDTH, height=_HEIGHT)
        super().__init__(
            [self.strategy, view, self.table, widgets.HBox([self.buildings, self.shapes]), self.draw_limit]
        )
        self.draw_limit.observe(self._apply_draw_limit, "value")
        observe_controls(self._rebuild, self.strategy, self.buildings, self.shapes)

    def _rebuild(self) -> None:
        strategy, building_count, shape_count = self.strategy.value, self.buildings.value, self.shapes.value
        old_meshes, self._batched_meshes = self._batched_meshes, []
        if strategy == MERGED:
            self._batched_meshes = [
                three.Mesh(
                    _create_geometry(merge_buildings(building_count, shape_count)), self._default_material
                )
            ]
        elif strategy == INSTANCED:
            self._batched_meshes = [
                three.Mesh(
                    _create_geometry(build_shape(shape_index), positions),
                    self._instanced_materials[shape_index],
                    frustumCulled=False,
                )
                for shape_index, positions in enumerate(get_instance_positions(building_count, shape_count))
            ]
        else:
            for index, mesh in enumerate(self._separate_meshes[:building_count]):
                mesh.geometry = self._geometries[index % shape_count]
        self._meshes = self._batched_meshes or self._separate_meshes[:building_count]
        self.draw_limit.max = len(self._meshes)
        self.draw_limit.value = len(self._meshes)
        self._apply_draw_limit()
        for mesh in old_meshes:
            for widget in (mesh, mesh.geometry, *mesh.geometry.attributes.values()):
                widget.close()
        self.table.value = _render_table(compute_costs(building_count, shape_count), strategy)

    def _apply_draw_limit(self, _change: object = None) -> None:
        self.town.children = self._meshes[: self.draw_limit.value]
