"""The GPUs that the headless browser can render with."""

import re
import sys
from typing import NamedTuple


class Renderer(NamedTuple):
    """`name_pattern` matches the WebGL renderer string of a browser that really uses it."""

    arguments: tuple[str, ...]
    environment: dict[str, str]
    name_pattern: str

    def matches_name(self, renderer_name: str) -> bool:
        return bool(re.search(self.name_pattern, renderer_name, re.IGNORECASE))


DEFAULT_RENDERER = "swiftshader"
_USE_GPU = ("--use-gl=angle", "--ignore-gpu-blocklist", "--enable-gpu")
RENDERERS = {
    DEFAULT_RENDERER: Renderer(("--use-angle=swiftshader", "--enable-unsafe-swiftshader"), {}, "swiftshader"),
    "llvmpipe": Renderer(
        (*_USE_GPU, "--use-angle=gles-egl"),
        {"EGL_PLATFORM": "surfaceless", "LIBGL_ALWAYS_SOFTWARE": "1"},
        "llvmpipe",
    ),
    # On Linux, ANGLE's default backend needs a display, and Vulkan does not.
    "gpu": Renderer(
        (*_USE_GPU, "--use-angle=vulkan" if sys.platform == "linux" else "--use-angle=default"),
        {},
        r"^(?!.*(swiftshader|llvmpipe|basic render)).",
    ),
}
