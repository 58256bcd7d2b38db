import pytest

from glassroom.rules.helpers.samples import DRAW, TEXTURED, build_frame_loop, build_sample
from tests.rules.costs.tables import create_table_tests

pytestmark = pytest.mark.browser

MIPS = "gl.generateMipmap(gl.TEXTURE_2D); // !\ngl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);"
SMALL = "gl.viewport(0, 0, 40, 40);"
FLOOR = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, fract(vec2(uv.x - 0.5, 1) / (1.1 - uv.y))); }"
TABLE = "uniform sampler2D image; void main() { vec4 c = texture2D(image, vec2(0.5)); c.xy *= uv * 9.0; gl_FragColor = texture2D(image, c.xy); }"
HELPER = "uniform sampler2D image; vec4 look(sampler2D map, vec2 at) { return texture2D(map, at); } void main() { gl_FragColor = look(image, uv); }"
UPLOAD = "gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, {});"
LABEL = f'const label = new OffscreenCanvas(8, 8); label.getContext("2d"); kit.texture(gl, gl.LINEAR); {UPLOAD.format("label")}'
OTHER = 'const other = kit.program(gl, "void main() { gl_Position = vec4(0); }", "void main() { gl_FragColor = vec4(1); }");'


def create_texture(width, height=None, filter_="LINEAR", marker=" // !"):
    size = f"{width}, {height or width}"
    data = f"new Uint8Array({width} * {height or width} * 4).fill(150)"
    return f"const texture = kit.texture(gl, gl.{filter_});\ngl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, {size}, 0, gl.RGBA, gl.UNSIGNED_BYTE, {data});{marker}\n"


def set_parameter(name, value):
    return f"gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_{name}, {value});"


def allocate_storage(format_, side=4):
    return build_sample(
        f"kit.texture(gl, gl.NEAREST);\ngl.texStorage2D(gl.TEXTURE_2D, 1, gl.{format_}, {side}, {side}); // !",
        version=2,
    )


def build_bitmap_sample(options, flag):
    made = f"const bitmap = await createImageBitmap(new ImageData(2, 2), {options}); kit.texture(gl, gl.NEAREST);"
    return build_sample(f"{made} gl.pixelStorei(gl.UNPACK_{flag});\n{UPLOAD.format('bitmap')} // !", TEXTURED)


RENDERED = "gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer()); gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0); gl.bindFramebuffer(gl.FRAMEBUFFER, null);"
REFILL = "gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));"
VIOLATIONS = {
    "a floor": ("missing-mipmaps", "warning", "256×256", build_sample(create_texture(256), FLOOR)),
    "not a power of two": (
        "missing-mipmaps",
        "warning",
        "300×200",
        build_sample(create_texture(300, 200) + SMALL, TEXTURED),
    ),
    "nearest, through a function": (
        "missing-mipmaps",
        "warning",
        "256×256",
        build_sample(create_texture(256, filter_="NEAREST") + SMALL, HELPER, version=2),
    ),
    "made, and never read": (
        "missing-mipmaps",
        "warning",
        "a filter that ignores its mipmaps",
        build_sample(create_texture(256) + "gl.generateMipmap(gl.TEXTURE_2D);", FLOOR),
    ),
    "mipmap filter with TEXTURE_MAX_LEVEL 0": (
        "missing-mipmaps",
        "warning",
        "no mipmaps",
        build_sample(
            create_texture(256)
            + set_parameter("MIN_FILTER", "gl.LINEAR_MIPMAP_LINEAR")
            + set_parameter("MAX_LEVEL", 0),
            FLOOR,
            version=2,
        ),
    ),
    "mipmaps with TEXTURE_MAX_LOD 0": (
        "missing-mipmaps",
        "warning",
        "ignores its mipmaps",
        build_sample(
            create_texture(256) + MIPS.replace(" // !", "") + set_parameter("MAX_LOD", 0), FLOOR, version=2
        ),
    ),
    "a large photograph": (
        "missing-mipmaps",
        "warning",
        "2048×2048",
        build_sample(create_texture(2048), TEXTURED),
    ),
    "flat art": (
        "needless-mipmaps",
        "hint",
        "never drawn smaller",
        build_sample(create_texture(128, marker="") + MIPS, TEXTURED),
    ),
    "photograph": (
        "uncompressed-texture",
        "hint",
        "would take 1.0 MiB, or 512 KiB",
        build_sample(create_texture(1024), TEXTURED),
    ),
    "RGB32F": ("emulated-format", "hint", "RGB32F", allocate_storage("RGB32F")),
    "RGB8_SNORM": ("emulated-format", "hint", "RGB8_SNORM", allocate_storage("RGB8_SNORM")),
    "RGB16UI": ("emulated-format", "hint", "RGB16UI", allocate_storage("RGB16UI")),
    "RGB8": ("emulated-format", "hint", "RGB8", allocate_storage("RGB8")),
    "luminance": (
        "emulated-format",
        "hint",
        "LUMINANCE",
        build_sample(create_texture(4).replace("gl.RGBA", "gl.LUMINANCE")),
    ),
    "array": (
        "mutable-texture-storage",
        "hint",
        "texImage3D",
        build_sample(
            "gl.bindTexture(gl.TEXTURE_2D_ARRAY, gl.createTexture());\ngl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.R8, 4, 4, 2, 0, gl.RED, gl.UNSIGNED_BYTE, null); // !",
            version=2,
        ),
    ),
    "sub-image with a size": (
        "mid-frame-upload",
        "warning",
        "OffscreenCanvas",
        build_sample(
            LABEL,
            TEXTURED,
            build_frame_loop(
                f"gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 8, 8, gl.RGBA, gl.UNSIGNED_BYTE, label); // !\n{DRAW}"
            ),
            version=2,
        ),
    ),
    "while loading": (
        "mid-frame-upload",
        "hint",
        "OffscreenCanvas",
        build_sample(LABEL, TEXTURED, f"{DRAW}\n{UPLOAD.format('label')} // !\n{DRAW}"),
    ),
    "not premultiplied": (
        "bitmap-options",
        "warning",
        "premultiplyAlpha",
        build_bitmap_sample('{ premultiplyAlpha: "none" }', "PREMULTIPLY_ALPHA_WEBGL, true"),
    ),
    "left to the browser": (
        "bitmap-options",
        "hint",
        "colorSpaceConversion",
        build_bitmap_sample("{}", "COLORSPACE_CONVERSION_WEBGL, gl.NONE"),
    ),
}
NEAR_MISSES = {
    "a little smaller": ("missing-mipmaps", build_sample(create_texture(256), TEXTURED)),
    "a truncated mip chain": (
        "missing-mipmaps",
        build_sample(create_texture(256) + MIPS + set_parameter("MAX_LEVEL", 2), FLOOR, version=2),
    ),
    "a gradient table": ("missing-mipmaps", build_sample(create_texture(1024, 1) + SMALL, TEXTURED)),
    "a colour table": ("missing-mipmaps", build_sample(create_texture(256) + SMALL, TABLE)),
    "a render target": ("missing-mipmaps", build_sample(create_texture(256) + RENDERED + SMALL, TEXTURED)),
    "minified": ("needless-mipmaps", build_sample(create_texture(128) + MIPS + SMALL, TEXTURED)),
    "in 3D": (
        "needless-mipmaps",
        build_sample(create_texture(128) + MIPS + "gl.enable(gl.DEPTH_TEST);", TEXTURED),
    ),
    "small": ("uncompressed-texture", build_sample(create_texture(256), TEXTURED)),
    "data": ("uncompressed-texture", build_sample(create_texture(1024, filter_="NEAREST"), TEXTURED)),
    "rendered": ("uncompressed-texture", build_sample(create_texture(1024) + RENDERED, TEXTURED)),
    "changing": (
        "uncompressed-texture",
        build_sample(create_texture(1024), TEXTURED, build_frame_loop(REFILL)),
    ),
    "packed": ("emulated-format", allocate_storage("RGB565")),
    "shared exponent": ("emulated-format", allocate_storage("RGB9_E5")),
    "one channel": ("emulated-format", allocate_storage("R8")),
    "WebGL 1": ("mutable-texture-storage", build_sample(create_texture(4))),
    "placeholder": ("mutable-texture-storage", build_sample(create_texture(1), version=2)),
    "between pipelines": (
        "mid-frame-upload",
        build_sample(
            LABEL + OTHER,
            TEXTURED,
            build_frame_loop(
                f"{UPLOAD.format('label')} gl.useProgram(program); {DRAW} gl.useProgram(other);"
            ),
        ),
    ),
    "from an array": ("mid-frame-upload", build_sample(LABEL, TEXTURED, build_frame_loop(REFILL + DRAW))),
    "made the same way": (
        "bitmap-options",
        build_bitmap_sample('{ imageOrientation: "flipY" }', "FLIP_Y_WEBGL, true"),
    ),
    "flag off": ("bitmap-options", build_bitmap_sample("{}", "FLIP_Y_WEBGL, false")),
}
test_fires, test_silent = create_table_tests(VIOLATIONS, NEAR_MISSES)
