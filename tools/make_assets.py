"""Write notebooks/assets: `python -m tools.make_assets`. It needs Node, and `npm ci` first."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import astc_encoder as astc
import etcpak
import numpy as np
from PIL import Image

from . import art

ROOT = Path(__file__).parents[1]
ASSETS = ROOT / "notebooks" / "assets"
TRANSCODER = ROOT / "node_modules/three/examples/jsm/libs/basis"
TRANSCODER_FILES = ("basis_transcoder.js", "basis_transcoder.wasm")
_BASIS_ENCODER = "ktx2-encoder@0.6.0"  # Binomial's encoder, built for WebAssembly.
_ENCODE_KTX2 = """
import { readFileSync, writeFileSync } from "node:fs";
import { encodeToKTX2 } from "ktx2-encoder";
const [width, height, target] = process.argv.slice(1);
const imageDecoder = async (data) => ({ width: Number(width), height: Number(height), data });
const options = { imageDecoder, isUASTC: false, qualityLevel: 255, generateMipmap: true };
writeFileSync(target, await encodeToKTX2(new Uint8Array(readFileSync(0)), options));
"""
_ETCPAK: dict[str, Callable[[bytes, int, int], bytes]] = {
    "dxt1": etcpak.compress_bc1,
    "dxt5": etcpak.compress_bc3,
    "etc1": etcpak.compress_etc1_rgb,
    "etc2": etcpak.compress_etc2_rgb,
    "eac": etcpak.compress_etc2_rgba,
    "rg11": etcpak.compress_eac_rg,
}


class BlockFile(NamedTuple):
    """A file of compressed blocks without a header: its images, concatenated."""

    stem: str
    format: str
    images: list[Image.Image]

    @property
    def name(self) -> str:
        return f"{self.stem}-{self.format}.bin"


def encode_image(image: Image.Image, format_: str) -> bytes:
    if format_.startswith("astc"):
        block_width, block_height = map(int, format_.removeprefix("astc").split("x"))
        config = astc.ASTCConfig(
            astc.ASTCProfile.LDR, block_width, block_height, quality=astc.ASTCQualityPreset.THOROUGH
        )
        source = astc.ASTCImage(astc.ASTCType.U8, *image.size, data=image.tobytes())
        return astc.ASTCContext(config).compress(source, astc.ASTCSwizzle())
    # etcpak takes whole blocks only, and changes the bytes that it is given.
    padded = np.pad(np.asarray(image), ((0, -image.height % 4), (0, -image.width % 4), (0, 0)), "edge")
    return _ETCPAK[format_](padded.tobytes(), padded.shape[1], padded.shape[0])


def _create_mip_chain(image: Image.Image) -> list[Image.Image]:
    return [image.reduce(1 << level) for level in range(image.width.bit_length())]


def _swizzle_channels(image: Image.Image, channels: str) -> Image.Image:
    """`channels` says where each of the four comes from: R, G, B, A, or a constant 0 or 1."""
    constants = {"0": Image.new("L", image.size, 0), "1": Image.new("L", image.size, 255)}
    return Image.merge("RGBA", [constants.get(name) or image.getchannel(name) for name in channels])


def generate_pngs() -> dict[str, Image.Image]:
    leaves = art.draw_leaves()
    return {
        "tiles.png": art.draw_tiles(),
        "cobbles.png": art.draw_cobbles(),
        "leaves.png": leaves,
        # Channel by channel, or Pillow would blacken what is transparent.
        "leaves-half.png": Image.merge("RGBA", [channel.reduce(2) for channel in leaves.split()]),
        "copper.png": art.draw_copper(),
        "card.png": art.draw_card(),
    }


def iter_block_files(images: dict[str, Image.Image]) -> Iterator[BlockFile]:
    leaves, copper = images["leaves.png"], images["copper.png"]
    for stem, formats, source_images in [
        ("tiles", "dxt1 etc2 astc6x6", [images["tiles.png"]]),
        ("stamps", "dxt1 astc6x6", art.draw_stamps()),
        ("cobbles", "dxt1 etc2", _create_mip_chain(images["cobbles.png"])),
        ("leaves", "dxt5 eac", [leaves]),
        ("leaves", "etc1", [_swizzle_channels(leaves, "RGB1")]),
        ("leaves-alpha", "etc1", [_swizzle_channels(leaves, "AAA1")]),
        ("copper", "dxt1 etc2", [copper]),
        ("copper-ag", "dxt5", [_swizzle_channels(copper, "0G0R")]),
        ("copper", "rg11", [_swizzle_channels(copper, "RG01")]),
        ("card", "dxt1 etc1 etc2 astc4x4 astc6x6 astc8x8 astc12x12", [images["card.png"]]),
    ]:
        yield from (BlockFile(stem, format_, source_images) for format_ in formats.split())


def _write_ktx2(image: Image.Image, target: Path) -> None:
    """ETC1S, with mipmaps."""
    with tempfile.TemporaryDirectory() as directory:
        npm = shutil.which("npm") or "npm"
        subprocess.run(
            [npm, "install", "--ignore-scripts", "--prefix", directory, _BASIS_ENCODER], check=True
        )
        command = ["node", "--input-type=module", "-e", _ENCODE_KTX2, *map(str, (*image.size, target))]
        subprocess.run(command, input=image.tobytes(), cwd=directory, check=True)


def main() -> None:
    images = generate_pngs()
    for name, image in images.items():
        (image if "leaves" in name else image.convert("RGB")).save(ASSETS / name, optimize=True)
    for file in iter_block_files(images):
        (ASSETS / file.name).write_bytes(b"".join(encode_image(image, file.format) for image in file.images))
    _write_ktx2(art.draw_planet(), ASSETS / "planet.ktx2")
    for name in TRANSCODER_FILES:
        shutil.copyfile(TRANSCODER / name, ASSETS / name)


if __name__ == "__main__":
    main()
