from glassroom.devices import load_builtin_device
from glassroom.devices.capabilities import create_hybrid_device, match_capabilities

DESKTOP, PHONE = load_builtin_device("desktop"), load_builtin_device("legacy-phone")


def create_hybrid(*patterns):
    return create_hybrid_device(PHONE, DESKTOP, match_capabilities(patterns, (DESKTOP, PHONE)))


def test_hybrid_retains_only_the_matching_extensions():
    hybrid = create_hybrid("*_compress*")
    assert [name for name in hybrid.extensions if "compress" in name] == ["WEBGL_compressed_texture_etc1"]
    assert "OES_texture_float" in hybrid.extensions
    assert (hybrid.pixel_ratio, hybrid.webgl1_limits, hybrid.fragment_precisions) == (
        1,
        DESKTOP.webgl1_limits,
        DESKTOP.fragment_precisions,
    )


def test_hybrid_retains_only_the_matching_limit_and_precision():
    hybrid = create_hybrid("MAX_TEXTURE_SIZE", "getShaderPrecisionFormat")
    assert hybrid.webgl1_limits == DESKTOP.webgl1_limits | {"MAX_TEXTURE_SIZE": 4096}
    assert not hybrid.has_fragment_highp(1)
    assert set(hybrid.extensions) == set(DESKTOP.extensions)


def test_hybrid_retains_the_name_versions_and_unqueryable_behavior():
    hybrid = create_hybrid()
    assert (hybrid.name, hybrid.versions, hybrid.guaranteed_formats_only) == ("legacy-phone", (1,), True)
