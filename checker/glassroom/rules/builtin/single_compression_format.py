"""The program has no compressed format, and no fallback, for some device.

No family is everywhere: desktops have S3TC, and phones have ETC or ASTC.
"""

from ...devices.texture_decoding import DECODABLE_FORMATS
from ...execution.plan import Plan
from ..api import Rule
from ..context import RuleContext
from ..helpers.missing_extensions import PREREQUISITE_RULE_IDS, find_missing_extension
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_UPLOAD = """const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc");
const red = Uint8Array.of(0, 248, 0, 0, 0, 0, 0, 0);
kit.texture(gl, gl.NEAREST, {{ width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) }});
{}gl.compressedTexImage2D(gl.TEXTURE_2D, 0, s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 0, red);"""
RULE = Rule(
    "single-compression-format",
    "error",
    __doc__,
    lesson="04-compression",
    advice="Ship a format for each family, or fall back to an uncompressed image.",
    bad_example=build_sample(_UPLOAD.format(""), TEXTURED),
    good_example=build_sample(_UPLOAD.format("if (s3tc) "), TEXTURED),
    role="cause",
    runs_after=PREREQUISITE_RULE_IDS,
)


def _uploads_only_supported_formats(context: RuleContext) -> bool:
    """Return whether every compressed upload has a supported format, so that no failure is due to an extension."""
    enabled_extensions = context.replay.get_enabled_extensions()
    supported_formats = [
        value
        for extension in context.run.device.extensions
        if extension.lower() in enabled_extensions
        for value, *_ in DECODABLE_FORMATS.get(extension, {}).values()
    ]
    uploads = list(context.run.recording.iter_calls("compressedTex"))
    return bool(uploads) and all(any(value in supported_formats for value in call.args) for call in uploads)


@RULE.register_experiment
def find_missing_compression_extension(context: RuleContext) -> Plan[list[Violation]]:
    if (
        context.has_image_difference
        and not context.get_device_specific_violations("script-error")
        and _uploads_only_supported_formats(context)
    ):
        return []
    return (yield from find_missing_extension(context, lambda name: "compress" in name))
