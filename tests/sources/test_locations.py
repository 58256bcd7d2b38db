"""Mapping a JavaScript stack or a GLSL offset to a line of user code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassroom.sources.locations import ScriptSource
from glassroom.sources.origins import find_origin_lines
from tests.support.sites import MINIFIED, create_sources, format_location, format_stack

CODE = """const shared = `
  varying vec3 normal;
  varying vec3 tangent;`;
const a = "uniform float fade;\\nvoid main() { first(fade); }";
const b = ["uniform float fade;",
  "void main() { second(fade); }"].join("\\n");
build(`${shared}
  uniform vec4 lights[${count}];
  void main() {}`);
"""


@pytest.mark.parametrize(
    "frames",
    [
        "Error\n    at record (blob:null/1:9:9)\n    at draw (glassroom-script.js:7:3)\n    at glassroom-script.js:9:1",
        "record@blob:null/1:9:9\ndraw@glassroom-script.js:7:3\n@glassroom-script.js:9:1",
        "Error: boom\n    at async glassroom-script.js:7:3",
    ],
)
def test_first_user_frame_is_the_location(frames):
    assert ScriptSource("cell", CODE).locate_stack(frames).line == 7


@pytest.mark.parametrize(
    ("glsl", "word", "line"),
    [
        ("\n  varying vec3 normal;\n  varying vec3 tangent;\n  uniform vec4 lights[9];", "tangent", 3),
        ("\n  varying vec3 tangent;\n  uniform vec4 lights[9];\n  void main() {}", "lights", 8),
        ("uniform float fade;\nvoid main() { first(fade); }", "fade", 4),
        ("uniform float fade;\nvoid main() { second(fade); }", "fade", 5),
        ("uniform mat4 generated17;", "generated17", 7),
    ],
)
def test_concatenated_glsl_is_located(glsl, word, line):
    assert (
        ScriptSource("cell", CODE).locate_glsl(glsl, glsl.index(word), "    at glassroom-script.js:7:1").line
        == line
    )


@pytest.mark.parametrize(
    ("code", "expected_lines"),
    [
        ("const n = 48;\nconst cols = n;\nconst w = cols * 128, h = 1;\ngl.make(h, w);", [3, 2, 1]),
        ("const w = 1;\nfunction other() { const w = 2; }\n// w = 3\ngl.make('a, b', w);", [1]),
        ("const w = 1;\nfunction upload(w) {\ngl.make(0, w); }", [9]),
        ("const w = 1;\nconst image = load();\ngl.make(f(w, w), image.w);", [2]),
        ("gl.make(0, 5000);", []),
    ],
)
def test_argument_is_traced_to_its_definitions(code, expected_lines):
    assert find_origin_lines(code, code.count("\n") + 1, "make", 1, caller_line=9) == expected_lines


@given(st.sampled_from(["a;", " ", "\\n", "é\n"]), st.integers(16_360, 16_400), st.integers(1, 3))
def test_glsl_is_located_across_block_boundaries(filler, length, repeat_count):
    code = (filler * length * repeat_count)[: length * repeat_count] + "\n`uniform vec4\n  lights[9];`"
    location = ScriptSource("cell", code).locate_glsl("uniform vec4 lights[9];", 13, "")
    assert location.line == code.count("\n") + 1


@pytest.mark.parametrize(
    ("name", "text", "is_library"),
    [
        ("node_modules/a/index.js", "", True),
        ("js/Vendor/a.js", "", True),
        ("three.module.js", "", True),
        ("three.js", "// A long file\n" * 5000, True),
        ("twgl-full.js", "", True),
        ("engine.min.js", "", True),
        ("engine.js", MINIFIED, True),
        ("three.js", "const scene = 1;", False),
        ("three-body.js", "// A long file\n" * 5000, False),
        ("src/lib/renderer.js", "", False),
        ("mesh.js", "const mesh = [" + "0.5, " * 5000 + "];\ndraw(mesh);", False),
        ("shader.js", 'const glsl = "' + "a = b;\\n" * 5000 + '";\ndraw(glsl);', False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_library_classification(tmp_path, name, text, is_library):
    sources = create_sources(tmp_path / "vendor", {name: text, "main.js": "\n\nrender();"})
    actual = format_location(
        sources.locate_stack(format_stack(f"{name}:1:1", "main.js:3:1")), tmp_path / "vendor"
    )
    assert actual == (f"main.js:3 {name}:1" if is_library else f"{name}:1 None")


def test_stack_without_user_frames_is_located_at_the_script_tag(tmp_path):
    url = "https://cdn.example/engine.js"
    sources = create_sources(tmp_path, {"index.html": f'<title>A</title>\n<script src="{url}"></script>'})
    assert (
        format_location(sources.locate_stack(format_stack(f"{url}:7:1")), tmp_path) == f"index.html:2 {url}:7"
    )


def test_library_glsl_does_not_match_user_code(tmp_path):
    sources = create_sources(tmp_path, {"main.js": "const mine = `uniform vec4 tint;`;\nrender();"})
    location = sources.locate_glsl(
        "uniform vec4 bones[300];", 0, format_stack("https://cdn.example/e.js:7:1", "main.js:2:1")
    )
    assert format_location(location, tmp_path) == "main.js:2 https://cdn.example/e.js:7"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("codec", "declared", "word"),
    [
        *((codec, "utf-8", "été €") for codec in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("utf-8", "iso-8859-1", "été €"),
        ("cp1252", None, "été €"),
        *(("cp1252", declared, "été €") for declared in ("ISO-8859-1", "utf-16", "no-such-encoding")),
        ("latin-1", None, "été \x81"),
        ("shift_jis", "Shift_JIS", "表示"),
        ("cp1251", "windows-1251", "цвет"),
    ],
)
def test_text_is_independent_of_encoding_and_line_endings(tmp_path, codec, declared, word, newline):
    head = f'<meta charset="{declared}">' if declared else "<!DOCTYPE html>"
    files = {"index.html": f"{head}\n<script>\ndraw('{word}');", "a.js": f"// {word}\n\ndraw('{word}');"}
    sources = create_sources(
        tmp_path, {name: text.replace("\n", newline).encode(codec) for name, text in files.items()}
    )
    for name, text in files.items():
        assert sources.locate_stack(format_stack(f"{name}:3:1")).get_excerpt(3) == f"draw('{word}');"
        assert (
            sources.site.read_content(tmp_path / name).decode("utf-8-sig").splitlines() == text.splitlines()
        )


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", "\ufeffdraw('é');\r\n".encode()])
def test_utf8_script_is_served_unchanged_without_a_warning(tmp_path, caplog, data):
    sources = create_sources(tmp_path, {"a.js": data})
    assert sources.site.read_content(tmp_path / "a.js") == data
    assert caplog.records == []


def test_binary_file_has_no_text(tmp_path):
    sources = create_sources(tmp_path, {"mesh.dat": bytes(range(256))})
    assert sources.get_text(sources.base_url + "mesh.dat") == ""
