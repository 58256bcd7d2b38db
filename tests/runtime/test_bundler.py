"""The bundler agrees with esbuild and Node on what it accepts, and gives the location of what it rejects."""

import json
import subprocess
from pathlib import Path

import pytest

from glassroom.runtime.bundler import RUNTIME_DIRECTORY, bundle_modules
from glassroom.runtime.module_parser import BundleError, parse_module

ROOT = Path(__file__).parents[2]
DEPENDENCY = "export const a = 1;\nexport function b() {}\n"
SUPPORTED_SOURCE = r"""// export const inComment = 1;
import {
  a,
  b,
} from "./dependency.js";
/*
export const inBlockComment = 1;
*/
const text = `
export const inTemplate = ${`${{ a }.a}`}, await
import { c } from "./missing.js";`;
export const $ratio = [a / 2, "1, 2", /[/"`{],/.source, text].map((x) => x, a / 4);
export async function load() {
  for await (const value of []) await value;
  if (a) /[(]/.test(text);
}
export function* iterate() {}
export class Loader {
  async load() { const x = 1, y = await x; return y; }
}
export const loadLater = async () => await load().catch(b) / 2;
export const names = { import: 1, export: 2 }.import;
const unexported = 1, alsoUnexported = 2; // No final newline."""


def write_entry(directory, source):
    (directory / "dependency.js").write_text(DEPENDENCY)
    (path := directory / "entry.js").write_text(source)
    return path


@pytest.mark.parametrize(
    ("statement", "expected_reason"),
    [
        ("export const x = 1, y = 2;", "one declarator"),
        ("export const x = () => [1, 2], y = 2;", "one declarator"),
        ("export const x = `${1}`, y = 2;", "one declarator"),
        ("export const x = 4 / 2, y = 6 / 3;", "one declarator"),
        ("export const { x, y } = {};", "must be followed"),
        ("export const [x] = [];", "must be followed"),
        ("export let x = 1;", "must be followed"),
        ("export var x = 1;", "must be followed"),
        ("export default function x() {}", "must be followed"),
        ("const x = 1; export { x };", "must be followed"),
        ('export { b } from "./dependency.js";', "must be followed"),
        ('export * from "./dependency.js";', "must be followed"),
        ('import b from "./dependency.js";', "only supported import"),
        ('import * as b from "./dependency.js";', "only supported import"),
        ('import "./dependency.js";', "only supported import"),
        ('import { b } from "./dependency.js" with { type: "json" };', "only supported import"),
        ('function load() { return import("./dependency.js"); }', "only supported import"),
        ("const url = import.meta.url;", "only supported import"),
        ('import { b as c } from "./dependency.js";', "alias"),
        ('a(); import { b } from "./dependency.js";', "must precede"),
        ('import { c } from "./dependency.js";', "does not export `c`"),
        ('import { b } from "./missing.js";', "does not exist"),
        ('import { b } from "three";', "does not start with"),
        ("await a;", "top-level `await`"),
        ("if (a) { await a; }", "top-level `await`"),
        ("for await (const x of a) {}", "top-level `await`"),
        ("const x = [() => 1, await a];", "top-level `await`"),
        ("function f() {} const x = `${await a}`;", "top-level `await`"),
        ("const x = (1;", "not closed"),
        ("const x = 1);", "no opening bracket"),
        ("const x = `1;", "not terminated"),
        ("const x = /1;", "not terminated"),
    ],
)
def test_unsupported_statement_is_rejected_with_its_location(tmp_path, statement, expected_reason):
    path = write_entry(tmp_path, f'// Comment.\nimport {{ a }} from "./dependency.js";\n{statement}\n')
    with pytest.raises(BundleError) as caught:
        bundle_modules(path)
    assert (caught.value.path, caught.value.line) == (path, 3)
    assert expected_reason in caught.value.reason
    assert str(caught.value).startswith(f"{path}:3: ")


def test_import_cycle_is_rejected_at_the_import_that_closes_it(tmp_path):
    path = write_entry(tmp_path, 'import { c } from "./other.js";\nexport const d = 1;\n')
    (tmp_path / "other.js").write_text('\nimport { d } from "./entry.js";\nexport const c = 1;\n')
    with pytest.raises(BundleError, match="cycle") as caught:
        bundle_modules(path)
    assert (caught.value.path, caught.value.line) == (tmp_path / "other.js", 2)


@pytest.mark.engines
def test_exported_names_match_esbuild(tmp_path):
    paths = [
        *RUNTIME_DIRECTORY.rglob("*.js"),
        *(RUNTIME_DIRECTORY.parent / "devices").glob("*.js"),
        *(ROOT / "widgets/glassroom_widgets/static").glob("*.js"),
        write_entry(tmp_path, SUPPORTED_SOURCE),
    ]
    options = ["--format=esm", "--outdir=output", "--metafile=meta.json", "--log-level=error"]
    subprocess.run([ROOT / "node_modules/.bin/esbuild", *paths, *options], cwd=tmp_path, check=True)
    outputs = json.loads((tmp_path / "meta.json").read_text())["outputs"].values()
    expected = {(tmp_path / output["entryPoint"]).resolve(): set(output["exports"]) for output in outputs}
    assert {path.resolve(): set(parse_module(path).exported_names) for path in paths} == expected


@pytest.mark.engines
def test_bundle_evaluates_to_the_same_exports_as_the_native_module(tmp_path):
    bundle = bundle_modules(write_entry(tmp_path, SUPPORTED_SOURCE))
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "main.js").write_text(
        f"""import * as native from "./entry.js";
        const replacer = (_, value) => (typeof value === "function" ? String(value) : value);
        console.log(JSON.stringify([native, {bundle}], replacer));"""
    )
    expected, actual = json.loads(subprocess.check_output(["node", "main.js"], cwd=tmp_path))
    assert len(expected) == 6
    assert actual == expected
