"""The emulated driver of a device: it handles the compile, link and decode requests of a run."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec

from ..glsl import GlslError, Shader, parse_shader
from ..glsl.builtins import LIMIT_CONSTANTS
from ..glsl.complexity import limit_site_depth
from ..glsl.depth import compensate_depth_range
from ..glsl.formats import NumberFormat
from ..glsl.linking import (
    LimitOverflow,
    PrecisionMismatch,
    assign_attribute_locations,
    find_limit_overflows,
    find_precision_mismatches,
)
from ..glsl.loops import bound_loops
from ..glsl.points import clamp_point_size, clip_points
from ..glsl.rewrite import Rewrite
from ..glsl.rounding import RewriteSite, find_rounding_sites, raise_precision
from ..glsl.undefined import find_undefined_sites
from ..recording.trace_events import CompileRequest, DecodeRequest, DriverRequest, LinkRequest
from . import Device
from .texture_decoding import decode_texture

_EXTENSION_MACRO_NAMES = {"WEBGL_draw_buffers": "EXT_draw_buffers", "WEBGL_multi_draw": "ANGLE_multi_draw"}
_SHADER_EXTENSIONS = (
    "OES_standard_derivatives",
    "EXT_frag_depth",
    "EXT_shader_texture_lod",
    *_EXTENSION_MACRO_NAMES,
)
HOST_MAX_POINT_SIZE = 1024


class LinkResponse(msgspec.Struct, frozen=True):
    """The log of a failed link or None, and the locations of the attributes that the program did not bind."""

    error_log: str | None = msgspec.field(name="refusal")
    locations: dict[str, int] = msgspec.field(name="locations")


DriverResponse = str | LinkResponse | None


@lru_cache(maxsize=512)
def _parse_cached(
    source: str, stage: str, defined_names: tuple[str, ...], limits: tuple[tuple[str, int], ...]
) -> Shader | GlslError:
    try:
        return parse_shader(source, stage, defined_names, dict(limits))
    except GlslError as error:
        return error.with_traceback(None)


@lru_cache(maxsize=512)
def _find_sites_cached(
    shader: Shader, formats: tuple[tuple[str, NumberFormat], ...], corrupts_undefined_results: bool
) -> list[RewriteSite]:
    sites = [
        *(find_undefined_sites(shader) if corrupts_undefined_results else ()),
        *find_rounding_sites(shader, dict(formats)),
    ]
    return limit_site_depth(shader, sites)


@dataclass(frozen=True)
class Compiler:
    device: Device
    bounds_loops: bool  # Limit the iteration count of loops; see glsl.loops.
    host_has_real_mediump: bool = False  # The host's mediump has less precision than its highp.
    # The viewport size, by the source of each vertex shader that draws only points.
    point_viewports: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # Takes a GLSL source and an offset in it.
    is_in_library: Callable[[str, int], bool] = lambda source, offset: False
    # Options that experiments change:
    discard_on_loop_limit: bool = True  # See glsl.loops.bound_loops.
    keep_clipped_points: bool = False  # See glsl.points.clip_points.
    enabled_sites: frozenset[RewriteSite] | None = None

    def _get_shader_limits(self, request: CompileRequest) -> dict[str, int]:
        has_one_draw_buffer = request.version == 1 and "WEBGL_draw_buffers" not in request.extensions
        return self.device.get_limits(request.version) | (
            {"MAX_DRAW_BUFFERS": 1} if has_one_draw_buffer else {}
        )

    def parse_shader(self, request: CompileRequest) -> Shader | GlslError:
        """Parse with caching. Devices share the result unless the source uses a macro or limit on which they differ."""
        macros = [
            f"GL_{_EXTENSION_MACRO_NAMES.get(name, name)}"
            for name in request.extensions
            if name in _SHADER_EXTENSIONS
        ]
        macros += ["GL_FRAGMENT_PRECISION_HIGH"] * self.device.has_fragment_highp(request.version)
        source = request.source
        limits = tuple(self._get_shader_limits(request).items()) if "gl_Max" in source else ()
        return _parse_cached(
            source, request.stage, tuple(macro for macro in macros if macro in source), limits
        )

    def _parse_pair(self, request: LinkRequest) -> tuple[Shader, Shader] | None:
        vertex, fragment = self.parse_shader(request.vertex), self.parse_shader(request.fragment)
        return (vertex, fragment) if isinstance(vertex, Shader) and isinstance(fragment, Shader) else None

    def find_limit_overflows(
        self, request: LinkRequest, limits: Mapping[str, int] | None = None
    ) -> list[LimitOverflow]:
        pair = self._parse_pair(request)
        return (
            find_limit_overflows(
                *pair, limits or self.device.get_limits(request.vertex.version), request.feedback_varyings
            )
            if pair
            else []
        )

    def find_precision_mismatches(self, request: LinkRequest) -> list[PrecisionMismatch]:
        pair = self._parse_pair(request)
        return find_precision_mismatches(*pair) if pair else []

    def find_rewrite_sites(self, request: CompileRequest) -> list[RewriteSite]:
        """Return the sites where this device's arithmetic differs from the desktop's."""
        shader = self.parse_shader(request)
        formats = self.device.get_number_formats(request.stage, request.version)
        if not isinstance(shader, Shader):
            return []
        # Libraries rely on the usual smoothstep formula for reversed edges, which real GPUs implement.
        return [
            site
            for site in _find_sites_cached(
                shader, tuple(formats.items()), self.device.corrupts_undefined_results
            )
            if (site.kind, site.node.text) != ("undefined", "smoothstep")
            or not self.is_in_library(shader.source, shader.get_offset(site.node))
        ]

    def find_unsupported_highp(self, request: CompileRequest) -> int | None:
        """Return the offset of the first `highp` in a fragment shader, if the device does not support it."""
        shader = self.parse_shader(request)
        if (
            request.stage == "vertex"
            or isinstance(shader, GlslError)
            or self.device.has_fragment_highp(request.version)
        ):
            return None
        return next((token.offset for token in shader.preprocessed.tokens if token.text == "highp"), None)

    def handle_request(self, request: DriverRequest) -> DriverResponse:
        """Return the rewritten source or None for a compile, a `LinkResponse`, or the decoded pixels."""
        if isinstance(request, DecodeRequest):
            return decode_texture(request)
        return (
            self._link_program(request) if isinstance(request, LinkRequest) else self._compile_shader(request)
        )

    def _link_program(self, request: LinkRequest) -> LinkResponse:
        lines = [
            f"'{problem.name}' does not fit: the program needs {problem.required}, "
            f"and {problem.limit} is {problem.allowed}."
            for problem in self.find_limit_overflows(request)
        ]
        lines += [
            f"Precisions of uniform '{problem.name}' differ between stages."
            for problem in self.find_precision_mismatches(request)
        ]
        pair, rotate = self._parse_pair(request), self.device.shuffles_attribute_locations
        return LinkResponse(
            "\n".join(lines) or None,
            assign_attribute_locations(pair[0], dict(request.attribute_bindings), rotate) if pair else {},
        )

    def _compile_shader(self, request: CompileRequest) -> str | None:
        shader, device = self.parse_shader(request), self.device
        if isinstance(shader, GlslError):
            return None
        if (offset := self.find_unsupported_highp(request)) is not None:
            return (
                "\n" * shader.source.count("\n", 0, offset)
                + "#error highp is not supported in fragment shaders\n"
            )
        rewrite = Rewrite(shader)
        if "gl_Max" in shader.source:
            limits = self._get_shader_limits(request)
            for index, token in enumerate(shader.preprocessed.tokens):
                if token.text in LIMIT_CONSTANTS:
                    rewrite.replace(index, str(limits[LIMIT_CONSTANTS[token.text]]))
        if device.max_point_size < HOST_MAX_POINT_SIZE:
            clamp_point_size(rewrite, device.max_point_size)
        if device.clips_points and shader.source in self.point_viewports:
            clip_points(rewrite, self.point_viewports[shader.source], self.keep_clipped_points)
        if self.bounds_loops:
            bound_loops(rewrite, self.discard_on_loop_limit)
        sites = self.find_rewrite_sites(request)
        # Unless it is rewritten, a shader that tests the macro sees the host's definition.
        tests_highp_macro = "GL_FRAGMENT_PRECISION_HIGH" in shader.source and not device.has_fragment_highp(
            request.version
        )
        if self.host_has_real_mediump or tests_highp_macro or any(site.format for site in sites):
            raise_precision(rewrite)
        for site in reversed(sites):
            if self.enabled_sites is None or site in self.enabled_sites:
                site.apply(rewrite)
        compensate_depth_range(rewrite, device.depth_bits)
        return rewrite.render_source()

    def predict_request(self, request: DriverRequest) -> DriverRequest:
        """Return the request that this device is likely to make where another device made `request`."""

        def restrict_extensions(compile_request: CompileRequest) -> CompileRequest:
            extensions = tuple(name for name in compile_request.extensions if name in self.device.extensions)
            return copy.replace(compile_request, extensions=extensions)

        if isinstance(request, LinkRequest):
            return copy.replace(
                request,
                vertex=restrict_extensions(request.vertex),
                fragment=restrict_extensions(request.fragment),
            )
        return restrict_extensions(request) if isinstance(request, CompileRequest) else request
