"""Generate the course's images from formulas and fixed seeds. Each is RGBA, with its top row first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Field = NDArray[np.float64]
STAMP_SIZES = ((88, 64), (64, 88), (100, 56), (76, 76))  # The exercise `draw_stamps` has the same.
SAMPLE_SIDE = 48  # Whole blocks of 4, 6, 8 and 12.


def _create_grid(width: int, height: int) -> tuple[Field, Field]:
    """Each texel's centre, from 0 to 1 across and down."""
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return x, y


def _smoothstep(value: Field, start: float, end: float) -> Field:
    factor = np.clip((value - start) / (end - start), 0, 1)
    return factor * factor * (3 - 2 * factor)


def _mix(start_color: ArrayLike, end_color: ArrayLike, factor: Field) -> Field:
    start, end = np.asarray(start_color), np.asarray(end_color)
    mixed: Field = start + (end - start) * factor[..., None]
    return mixed


def _map_gradient(value: Field, stops: dict[float, Sequence[int]]) -> Field:
    return np.dstack(
        [np.interp(value, list(stops), channel) for channel in zip(*stops.values(), strict=True)]
    )


def _to_image(color: Field, alpha: Field | None = None) -> Image.Image:
    opacity = np.ones(color.shape[:2]) if alpha is None else alpha
    return Image.fromarray(np.dstack([color, 255 * opacity]).clip(0, 255).round().astype(np.uint8))


def _generate_noise(x: Field, y: Field, seed: int, cells: int, octaves: int = 1) -> Field:
    """Smooth values from 0 to 1, which repeat with a period of 1."""
    total, rng = np.zeros_like(x), np.random.RandomState(seed)
    for octave in range(octaves):
        side = cells << octave
        values = rng.rand(side, side)
        i, j = np.floor(x * side).astype(int), np.floor(y * side).astype(int)
        weight_x, weight_y = _smoothstep(x * side - i, 0, 1), _smoothstep(y * side - j, 0, 1)
        top, bottom = (
            values[row % side, i % side] * (1 - weight_x) + values[row % side, (i + 1) % side] * weight_x
            for row in (j, j + 1)
        )
        total += (top + (bottom - top) * weight_y) / 2**octave
    return total / (2 - 0.5 ** (octaves - 1))


def _generate_voronoi(side: int, count: int, seed: int) -> tuple[Field, Field, NDArray[np.intp]]:
    """Return tileable Voronoi fields: the distances to the two nearest points, and the nearest point's index."""
    points = np.dstack(_create_grid(count, count)).reshape(-1, 2)
    points = points + (np.random.RandomState(seed).rand(count**2, 2) - 0.5) * 0.7 / count
    offsets = (np.dstack(_create_grid(side, side))[:, :, None] - points + 0.5) % 1 - 0.5
    distances = np.hypot(offsets[..., 0], offsets[..., 1]) * count
    nearest = np.partition(distances, 1)
    return nearest[..., 0], nearest[..., 1], distances.argmin(2)


def draw_tiles() -> Image.Image:
    """Sixteen glazed tiles of 64 texels, four to a row."""
    x, y = (2 * axis - 1 for axis in _create_grid(64, 64))
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    to_corner, edge = np.hypot(1 - abs(x), 1 - abs(y)), np.maximum(abs(x), abs(y))
    inks = ((38, 62, 112), (34, 84, 88), (122, 66, 44), (48, 52, 84))
    images = []
    for index in range(16):
        petals, rings = (4, 8, 6, 12)[index % 4], (9, 13, 17, 11)[index // 4]
        flower = radius * (1 + 0.22 * np.cos(petals * angle))
        ink = _smoothstep(np.cos(flower * rings + index), -0.45, 0.45) * _smoothstep(flower, 0.8, 0.7)
        ink = np.maximum(
            ink, _smoothstep(np.cos(to_corner * 24), -0.5, 0.5) * _smoothstep(to_corner, 0.5, 0.42)
        )
        glaze = _mix((226, 228, 224), inks[(index + index // 4) % 4], ink)
        images.append(glaze * (1 - 0.4 * _smoothstep(edge, 0.93, 1))[..., None])
    return _to_image(np.vstack([np.hstack(images[row : row + 4]) for row in range(0, 16, 4)]))


def _draw_landscape(width: int, height: int, seed: int, ink: Sequence[int], glow: Sequence[int]) -> Field:
    x, y = _create_grid(width, height)
    sun = np.hypot((x - 0.3 - 0.13 * (seed % 4)) * width / height, y - 0.34)
    color = _mix(_mix(ink, glow, 0.45 + y * 0.9), (250, 244, 226), _smoothstep(sun, 0.13, 0.09))
    for layer in range(3):
        ridge = 0.3 + 0.17 * layer + 0.3 * _generate_noise(x, 0 * y, seed + 9 * layer, 3, 3)
        color = _mix(
            color, _mix(glow, ink, 0 * y + 0.5 + 0.25 * layer), _smoothstep((y - ridge) * height, -1, 1)
        )
    return color


def draw_stamps() -> list[Image.Image]:
    inks = ((96, 40, 48), (30, 66, 92), (36, 78, 60), (70, 48, 96))
    glows = ((244, 196, 164), (190, 220, 232), (216, 228, 180), (232, 196, 216))
    return [
        _to_image(_draw_landscape(*size, seed, inks[seed], glows[seed]))
        for seed, size in enumerate(STAMP_SIZES)
    ]


def draw_cobbles() -> Image.Image:
    """256×256, tileable."""
    nearest_distance, second_distance, stone = _generate_voronoi(256, 8, 3)
    rng = np.random.RandomState(4)
    color = _mix((150, 156, 168), (214, 180, 148), rng.rand(64)[stone])
    shade = (0.75 + 0.35 * rng.rand(64)[stone]) * (1.05 - 0.4 * nearest_distance**2)
    shade *= 0.85 + 0.3 * _generate_noise(*_create_grid(256, 256), 5, 32)
    return _to_image(
        color
        * (shade * (0.15 + 0.85 * _smoothstep(second_distance - nearest_distance, 0.03, 0.2)))[..., None]
    )


def draw_leaves() -> Image.Image:
    """Four of 64 texels in a row. Their colour runs on past their edges, so that filtering finds no fringe."""
    x, y = (2 * axis - 1 for axis in _create_grid(64, 64))
    colors = ((190, 112, 30), (164, 50, 30), (112, 124, 40), (186, 146, 40))
    images = []
    for index, color in enumerate(colors):
        slant = y + 0.9 * abs(x)
        half = (0.5 + 0.05 * index) * np.cos(np.clip((y + 0.08) / 0.82, -1, 1) * np.pi / 2) * (
            1 + 0.35 * y
        ) - 0.02
        blade = _smoothstep(abs(x) - half * (1 + 0.05 * index * np.cos(slant * 22)), 0, -0.06)
        spine = _smoothstep(abs(x), 0.07, 0.01)
        veins = np.maximum(spine, _smoothstep(np.cos(slant * 22), 0.5, 1))
        alpha = np.maximum(blade, spine * _smoothstep(abs(y - 0.4), 0.55, 0.5))
        images.append(np.dstack([np.add(color, (72 * veins - 14 * x - 8)[..., None]), alpha]))
    sheet = np.hstack(images)
    return _to_image(sheet[..., :3], sheet[..., 3])


def draw_copper() -> Image.Image:
    """The normals of hammered and brushed metal: 128×128, tileable."""
    nearest_distance, second_distance, _ = _generate_voronoi(128, 5, 8)
    height = -np.log(np.exp(-14 * nearest_distance**2) + np.exp(-14 * second_distance**2)) / 14
    x, y = (6 * (np.roll(height, 1, axis) - np.roll(height, -1, axis)) for axis in (1, 0))
    brushing = 0.2 * (np.random.RandomState(9).rand(128) - 0.5)
    normals = np.dstack([x + brushing, y, np.ones_like(x)])
    return _to_image(127.5 + 127.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True))


def draw_planet() -> Image.Image:
    """A map of 512×256, whose left and right edges meet."""
    x, y = _create_grid(512, 256)
    land = _generate_noise(x, y / 2, 21, 6, 5)
    stops: dict[float, Sequence[int]] = {
        0.3: (14, 40, 84),
        0.49: (30, 90, 134),
        0.52: (84, 150, 164),
        0.535: (190, 184, 138),
        0.57: (84, 128, 72),
        0.68: (112, 100, 76),
        0.78: (228, 228, 224),
    }
    ice = _smoothstep(abs(y - 0.5) + 0.25 * land, 0.5, 0.54)
    cloud = _smoothstep(_generate_noise(x + 0.08 * land, y * 1.5, 22, 8, 4), 0.56, 0.8)
    return _to_image(_mix(_map_gradient(land, stops), (240, 244, 248), np.maximum(ice, cloud)))


def draw_card() -> Image.Image:
    """The format explorer's samples in a row: a tile, a sunset, pixel art, noise and normals."""
    side, rng = SAMPLE_SIDE, np.random.RandomState(1)
    x, y = _create_grid(side, side)
    sunset = _map_gradient(0.8 * y + 0.2 * x, {0: (24, 30, 96), 0.55: (190, 90, 130), 1: (255, 200, 110)})
    palette = np.array([(24, 24, 40), (232, 56, 64), (64, 200, 96), (72, 120, 248), (252, 220, 72)], float)
    quarter = rng.randint(0, len(palette), (side // 4, side // 4))
    pattern = np.pad(quarter, (0, side // 4 + 1), "reflect").repeat(2, 0).repeat(2, 1)[1:-1, 1:-1]
    samples = [
        draw_tiles().crop((72, 8, 72 + side, 8 + side)),
        _to_image(sunset),
        _to_image(palette[pattern]),
        _to_image(255 * rng.rand(side, side, 3)),
        draw_copper().crop((0, 0, side, side)),
    ]
    return Image.fromarray(np.hstack([np.asarray(sample) for sample in samples]))
