"""The explorers of the compression and memory lessons agree with the lesson text."""

import copy

import pytest

from glassroom_widgets.explorers import formats, memorymap
from glassroom_widgets.explorers.formats import FormatTable, compute_texel_errors
from glassroom_widgets.explorers.memorymap import MemoryMap
from glassroom_widgets.explorers.minification import FILTERS, Minification

MIB = 1 << 20


def test_format_errors_match_the_lesson():
    def get_mean_error(format_, sample):
        return compute_texel_errors(format_, sample).mean()

    assert get_mean_error("ETC2", "Sunset") < 0.7 * get_mean_error("ETC1", "Sunset")
    assert get_mean_error("ASTC 6×6", "Tile") < get_mean_error("DXT1", "Tile")
    for format_ in ("DXT1", "ETC2", "ASTC 6×6"):
        assert get_mean_error(format_, "Pixel art") > 2 * get_mean_error(format_, "Tile")
    assert not any(get_mean_error("RGBA8", sample) for sample in formats.SAMPLES)


def test_the_format_table_counts_whole_blocks():
    table = FormatTable()
    assert "<strong>RGBA8</strong><br>16.0 MiB, 32 bits" in table.output.value
    assert "<strong>DXT1</strong><br>2.0 MiB, 4 bits" in table.output.value
    table.texture_size.value = 256
    assert f"<strong>ASTC 6×6</strong><br>{43 * 43 * 16 / 1024:.1f} KiB" in table.output.value
    image_count, first_image = (
        table.output.value.count("data:image/png"),
        table.output.value.partition("<figcaption")[0],
    )
    table.show_error.value = True
    assert image_count == len(formats.FORMATS)
    assert table.output.value.partition("<figcaption")[0] != first_image


@pytest.mark.parametrize("name", FILTERS)
def test_only_the_selected_filter_is_visible(name):
    explorer = Minification()
    explorer.filter.value = name
    (texture,) = (floor.material.map for floor in explorer.floors.values() if floor.visible)
    assert (texture.minFilter, texture.anisotropy, texture.generateMipmaps) == (*FILTERS[name], True)
    assert "85.3 KiB, 33.3% more" in explorer.caption.value


def test_level_overlay_is_labeled_as_a_model():
    explorer = Minification()
    assert not explorer.level_overlay.visible
    explorer.show_levels.value = True
    assert explorer.level_overlay.visible
    assert "7: 1×1" in explorer.caption.value
    assert "a model" in explorer.caption.value


def test_memory_map_byte_counts():
    config, pixels = MemoryMap().config, 3840 * 2160
    assert config.compute_byte_counts() == {
        "Canvas": 40 * pixels,
        "Render targets": 2 * 12 * pixels,
        "Textures": 24 * 16 * MIB,
        "Their mipmaps": 24 * (16 * MIB - 4) // 3,
    }
    assert copy.replace(config, format="RGB8").compute_byte_counts() == config.compute_byte_counts()
    assert copy.replace(config, mipmaps=False).compute_byte_counts()["Their mipmaps"] == 0


def test_default_config_fits_the_cheap_phone_only_with_compression():
    explorer = MemoryMap()
    assert "within the budget" in explorer.output.value
    assert "<circle" not in explorer.output.value
    explorer.controls["screen"].value = next(iter(memorymap.SCREENS))
    assert "over the budget of 225 MiB" in explorer.output.value
    assert explorer.output.value.count("<rect") == 225
    assert "<circle" in explorer.output.value
    explorer.controls["format"].value = "DXT1 or ETC2"
    assert "within the budget" in explorer.output.value
