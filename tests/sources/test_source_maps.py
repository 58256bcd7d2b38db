"""Source maps and their original sources."""

import base64
import json
import random
import subprocess
import time

import pytest

from glassroom.sources.sourcemaps import parse_source_map
from tests.support.helpers import ROOT
from tests.support.sites import MINIFIED, create_sources, format_location, format_stack, write_files

DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def encode_vlq(number):
    number, text = abs(number) * 2 + (number < 0), ""
    while number > 31:
        number, text = number >> 5, text + DIGITS[32 | number & 31]
    return text + DIGITS[number]


@pytest.mark.parametrize("seed", range(20))
def test_random_mappings_round_trip(seed):
    rng, lines, expected, previous = random.Random(seed), [], {}, (0, 0, 0)
    for line in range(8):
        segments, column = [], 0
        for next_column in sorted(rng.sample(range(10**6), rng.randrange(4))):
            fields, column = [next_column - column], next_column
            expected[line, column] = None
            if rng.random() < 0.8:
                current = (
                    rng.randrange(3),
                    rng.randrange(10 ** rng.randrange(1, 7)),
                    rng.randrange(99),
                )
                fields += [a - b for a, b in zip(current, previous, strict=True)] + [0] * rng.randrange(2)
                expected[line, column], previous = ("abc"[current[0]], current[1] + 1), current
            segments.append("".join(map(encode_vlq, fields)))
        lines.append(",".join(segments))
    regular_map = {"version": 3, "sources": list("abc"), "mappings": ";".join(lines)}
    index_map = {"version": 3, "sections": [{"offset": {"line": 2, "column": 7}, "map": regular_map}]}
    for document, line_offset, column_offset in ((regular_map, 0, 0), (index_map, 2, 7)):
        source_map = parse_source_map(json.dumps(document))
        for (line, column), expected_position in expected.items():
            position = source_map.find_original_position(
                line + line_offset, column + column_offset * (line == 0)
            )
            assert (position and (position.original.path, position.line)) == expected_position


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html>",
        "[]",
        '{"mappings": 3}',
        '{"mappings": "A!é"}',
        '{"mappings": "AKAA,g"}',
        '{"mappings": "AA"}',
    ],
)
def test_invalid_source_map_falls_back_to_the_generated_line(tmp_path, text):
    sources = create_sources(tmp_path, {"a.js": "draw();\n//# sourceMappingURL=a.js.map", "a.js.map": text})
    assert format_location(sources.locate_stack(format_stack("a.js:1:1")), tmp_path) == "a.js:1 None"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"sources": ["../src/é.ts", "x.ts"]}, "src/é.ts:3 None"),
        ({"sources": ["a.ts", "x.ts"], "sourceRoot": "../src"}, "src/a.ts:3 None"),
        ({"sources": ["webpack://app/./src/a.js", "x.ts"]}, "src/a.js:3 None"),
        ({"sources": ["engine.ts", "x.ts"], "ignoreList": [0]}, "dist/x.ts:4 dist/engine.ts:3"),
        ({"sources": ["engine.ts", "x.ts"], "x_google_ignoreList": [0]}, "dist/x.ts:4 dist/engine.ts:3"),
        ({"sources": ["../node_modules/e/i.js", "x.ts"]}, "dist/x.ts:4 node_modules/e/i.js:3"),
    ],
)
def test_originals_are_named_and_libraries_skipped(tmp_path, fields, expected):
    inline = base64.b64encode(json.dumps({"mappings": "AAEA,UCCA", **fields}).encode()).decode()
    script = f"{MINIFIED}\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,{inline}\n"
    sources = create_sources(tmp_path, {"dist/app.min.js": script})
    assert (
        format_location(
            sources.locate_stack(format_stack("dist/app.min.js:1:5", "dist/app.min.js:1:11")), tmp_path
        )
        == expected
    )


def test_source_map_cannot_read_unserved_files(tmp_path):
    write_files(tmp_path, {"secret.js": "key", "site/secret.js": "another file", "site/.env": "key"})
    source_map = json.dumps({"mappings": "AAAA,CCAA,CCAA", "sources": ["../secret.js", ".env", "secret.js"]})
    sources = create_sources(
        tmp_path / "site", {"a.js": "abc\n//# sourceMappingURL=a.map", "a.map": source_map}
    )
    assert [sources.locate_stack(format_stack(f"a.js:1:{n}")).source for n in (1, 2, 3)] == [
        "",
        "",
        "another file",
    ]


@pytest.mark.engines
@pytest.mark.parametrize("options", [["--sourcemap"], ["--sourcemap=inline", "--minify"]])
def test_glsl_in_a_bundle_with_an_engine_is_found_quickly(tmp_path, options):
    main = """import * as THREE from "three";
import look from "./look.frag";
window.made = [THREE, look, `
  void main() {
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position * 2.0, 1.0);
  }`];"""
    look = "uniform float fade;\n\nvoid main() {\n  gl_FragColor = vec4(fade);\n}\n"
    write_files(tmp_path, {"src/main.js": main, "src/look.frag": look})
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    command = [
        "src/main.js",
        "--bundle",
        "--outfile=dist/app.js",
        "--loader:.frag=text",
        "--preserve-symlinks",
    ]
    subprocess.run([ROOT / "node_modules/.bin/esbuild", *command, *options], cwd=tmp_path, check=True)
    sources = create_sources(tmp_path / "dist", {"app.js": (tmp_path / "dist/app.js").read_bytes()})
    start_time, prefix = time.process_time(), "#define SHADER_NAME x\nuniform mat4 viewMatrix;\n"

    def locate_word(glsl, word):
        return format_location(
            sources.locate_glsl(prefix + glsl, len(prefix) + glsl.index(word), ""), tmp_path
        )

    for _ in range(50):
        assert locate_word(main.split("`")[1], "vec4") == "src/main.js:5 None"
        assert locate_word(look, "vec4") == "src/look.frag:4 None"
    assert " node_modules/three/build/" in locate_word("vec3 transformed = vec3( position );", "transformed")
    assert time.process_time() - start_time < 3


@pytest.mark.parametrize(("link", "source"), [("/maps/a.map", "../src/a.ts"), ("../maps/a.map", "/src/a.ts")])
def test_absolute_paths_resolve_against_the_site_root(tmp_path, link, source):
    source_map = json.dumps({"mappings": "AACA", "sources": [source]})
    files = {
        "dist/a.js": f"a();\n//# sourceMappingURL={link}",
        "maps/a.map": source_map,
        "src/a.ts": "\ndraw();",
    }
    location = create_sources(tmp_path, files).locate_stack(format_stack("dist/a.js:1:1"))
    assert (format_location(location, tmp_path), location.get_excerpt(2)) == ("src/a.ts:2 None", "draw();")
