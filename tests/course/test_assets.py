"""The files in notebooks/assets match the images of tools/art.py. Regenerate: python -m tools.make_assets"""

import json
import re
import struct

import numpy as np
import pytest
from PIL import Image
from tools import art, make_assets
from tools.make_assets import ASSETS, TRANSCODER_FILES

from glassroom.gl.enums import ENUM_VALUES
from glassroom.gl.formats import compute_image_bytes
from glassroom_widgets.explorers.formats import decode_blocks
from tests.support.helpers import COURSE

PNGS = make_assets.generate_pngs()
BLOCKS = list(make_assets.iter_block_files(PNGS))
CONSTANTS = {
    "dxt1": "COMPRESSED_RGB_S3TC_DXT1_EXT",
    "dxt5": "COMPRESSED_RGBA_S3TC_DXT5_EXT",
    "etc1": "COMPRESSED_RGB_ETC1_WEBGL",
    "etc2": "COMPRESSED_RGB8_ETC2",
    "eac": "COMPRESSED_RGBA8_ETC2_EAC",
    "rg11": "COMPRESSED_RG11_EAC",
}


def compute_abs_difference(first, second):
    return abs(np.asarray(first, int) - np.asarray(second, int))


def test_directory_has_exactly_the_generated_files():
    generated_names = {*PNGS, *(file.name for file in BLOCKS), "planet.ktx2", *TRANSCODER_FILES}
    assert {path.name for path in ASSETS.glob("[!.]*")} == generated_names | {
        "README.md",
        "basis_transcoder.LICENSE.txt",
    }


@pytest.mark.parametrize("name", PNGS)
def test_png_matches_the_generated_image(name):
    with Image.open(ASSETS / name) as stored:
        assert compute_abs_difference(stored.convert("RGBA"), PNGS[name]).max() <= 1


@pytest.mark.parametrize("file", BLOCKS, ids=lambda file: file.name)
def test_blocks_decode_to_their_source_images(file):
    """Encoders differ a little between processors, so the bytes themselves are not compared."""
    constant = CONSTANTS.get(file.format) or f"COMPRESSED_RGBA_ASTC_{file.format[4:]}_KHR"
    remaining_bytes, errors = (ASSETS / file.name).read_bytes(), []
    for image in file.images:
        length = compute_image_bytes(*image.size, ENUM_VALUES[constant])
        errors.append(
            compute_abs_difference(
                decode_blocks(remaining_bytes[:length], constant, *image.size), image
            ).reshape(-1, 4)
        )
        remaining_bytes = remaining_bytes[length:]
    assert remaining_bytes == b""
    # The card has noise on it, which no format holds.
    assert np.vstack(errors).mean(0).max() < (30 if file.stem == "card" else 8)


def test_the_ktx2_is_etc1s_with_every_level():
    data = (ASSETS / "planet.ktx2").read_bytes()
    assert data.startswith(b"\xabKTX 20\xbb")
    *_, width, height, _, _, _, levels, scheme = struct.unpack_from("<9I", data, 12)
    assert ((width, height), levels, scheme) == (art.draw_planet().size, 10, 1)  # 1 is BasisLZ.


@pytest.mark.engines
@pytest.mark.parametrize("name", TRANSCODER_FILES)
def test_the_transcoder_is_unmodified(name):
    assert (ASSETS / name).read_bytes() == (make_assets.TRANSCODER / name).read_bytes()


def test_the_starter_has_the_stamps_sizes():
    sizes = re.search(r"const sizes = (.*);", COURSE.load_exercise("stamps").starter)[1]
    assert json.loads(sizes) == [list(image.size) for image in art.draw_stamps()]


def test_the_lesson_gives_the_true_sizes_of_files():
    lesson = (COURSE.notebooks_directory / "04-compression.ipynb").read_text()
    for names in (["planet.ktx2"], TRANSCODER_FILES):
        assert f"is {sum((ASSETS / name).stat().st_size for name in names) / 1024:.0f} KiB" in lesson
