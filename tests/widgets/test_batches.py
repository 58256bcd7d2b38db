"""The Batches explorer renders the same scene with each strategy, and reports its real draw calls."""

import numpy as np
import pytest

from glassroom_widgets.explorers.batches import STRATEGIES, Batches, Cost, compute_costs


@pytest.fixture(scope="module")
def explorer():
    return Batches()


def get_world_vertices(explorer):
    """Return the sorted world-space positions of all rendered vertices."""
    vertices = []
    for mesh in explorer.town.children:
        arrays = {name: attribute.array for name, attribute in mesh.geometry.attributes.items()}
        for east, south in zip(arrays.get("east", [0]), arrays.get("south", [0]), strict=True):
            vertices += (
                arrays["position"] + np.float32(mesh.position) + np.float32([east, 0, south])
            ).tolist()
    return sorted(vertices)


@pytest.mark.parametrize(("buildings", "shapes"), [(60, 3), (100, 1), (5, 8), (1, 1)])
def test_all_strategies_render_the_same_vertices_with_the_reported_draw_count(explorer, buildings, shapes):
    explorer.buildings.value, explorer.shapes.value = buildings, shapes
    vertex_lists = []
    for strategy, draws in zip(STRATEGIES, (buildings, 1, min(shapes, buildings)), strict=True):
        explorer.strategy.value = strategy
        assert len(explorer.town.children) == compute_costs(buildings, shapes)[strategy].draw_count == draws
        assert f"▸ {strategy}</td><td>{draws}<" in explorer.table.value
        vertex_lists.append(get_world_vertices(explorer))
    assert vertex_lists[0] == vertex_lists[1] == vertex_lists[2]


def test_costs_of_ten_square_towers():
    vertices = 4 * 9
    assert list(compute_costs(10, 1).values()) == [
        Cost(10, vertices * 16, 80),
        Cost(1, 10 * vertices * 16, 10 * vertices * 12),
        Cost(1, vertices * 16 + 80, 80),
    ]


def test_draw_limit_truncates_the_frame_and_resets_on_change(explorer):
    explorer.strategy.value, explorer.buildings.value, explorer.shapes.value = "Separate", 20, 2
    explorer.draw_limit.value = 7
    assert len(explorer.town.children) == 7
    explorer.strategy.value = "Instanced"
    old_mesh = explorer.town.children[0]
    explorer.strategy.value = "Separate"
    assert len(explorer.town.children) == 20
    assert old_mesh.comm is None
