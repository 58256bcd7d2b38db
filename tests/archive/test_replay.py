"""A recording that release 0.1 saved, replayed without a browser. Never regenerate it: it must stay readable.

It records compatibility/format-1/project/site/index.html, then named frieze.html, on the phone for 3 frames.
"""

import copy
import json
import re
import shutil
import zipfile
from pathlib import Path
from unittest.mock import ANY

import pytest

import glassroom
from glassroom.browser.headless import HeadlessHost
from glassroom.cli.main import main
from glassroom.devices.compiler import Compiler
from glassroom.reports import inspector
from glassroom.rules.api import Threshold
from glassroom.rules.registry import get_all_rules
from glassroom.rules.violations import Violation
from tests.compatibility.fixtures import FORMAT_1
from tests.support.helpers import run_python

ARCHIVE_PATH = FORMAT_1 / "recordings/frieze.glassroom"
RULE_IDS = ["gl-error", "low-precision-float", "context-loss", "empty-draw", "device-mismatch"]
EXPECTED_FINDINGS = [
    ("low-precision-float", 11, ["phone"]),
    ("gl-error", 30, ["desktop", "phone"]),
    ("context-loss", ANY, ["desktop"]),
]


@pytest.fixture(autouse=True)
def disable_browser(monkeypatch, tmp_path):
    monkeypatch.delattr(HeadlessHost, "run")
    monkeypatch.chdir(tmp_path)


def check_archive(path=ARCHIVE_PATH, **options):
    return glassroom.check(path, **{"select": RULE_IDS, "views": False, **options})


def summarize_findings(report):
    return [(f.rule, f.line, f.devices) for f in report.findings if f.rule in RULE_IDS]


def get_panel_text(markup, panel):
    body = re.search(
        rf'<details class="gr-panel gr-{panel}".*?(?=<details class="gr-panel|\Z)', markup, re.S
    )[0]
    return " ".join(re.sub("<[^>]+>", " ", body).split())


def test_archive_gives_findings_suppressions_and_images():
    report = check_archive(select=None, pictures="out")
    (program,) = report.programs
    assert (program.source, program.status, summarize_findings(report)) == (
        "frieze.html",
        "checked",
        EXPECTED_FINDINGS,
    )
    assert report.findings[0].excerpt == "float ramp = fract(uv.x + 1000.0);"
    assert [(s.finding.line, s.reason) for s in program.suppressed] == [(29, "it warms the driver up, déjà")]
    assert not set(program.unjudged) & set(RULE_IDS)
    assert sorted(path.name for path in Path("out").iterdir()) == ["desktop.png", "phone.png"]


def test_replay_is_independent_of_shader_rewrites(monkeypatch):
    monkeypatch.setattr(Compiler, "handle_request", lambda *_: "a later release's rewrite")
    assert summarize_findings(check_archive()) == EXPECTED_FINDINGS


def test_replay_applies_other_rules_devices_and_budgets():
    assert (
        summarize_findings(check_archive(ignore="low-*")) == EXPECTED_FINDINGS[1:]
    )  # device-mismatch does not replace it.
    assert [rule for rule, *_ in summarize_findings(check_archive(devices=["desktop"]))] == [
        "gl-error",
        "context-loss",
    ]
    report = check_archive(select=["over-budget"], budgets={"draws": 3, "frame_uploads": 16})
    assert [(f.severity, f.message) for f in report.findings] == [
        ("warning", "Budget `draws`: 4 draw calls in a frame, where 3 is the most.")
    ]
    assert (report.exit_code, report.programs[0].measures["draws"]) == (1, 4)


def test_thresholds_reach_a_rule(monkeypatch, capsys):
    rule = get_all_rules()["line-width"]

    def run_experiment(context):
        yield from ()
        return [Violation(f"Over {rule.get_threshold(context.run, 'most'):g}.", 0)]

    monkeypatch.setattr(rule, "thresholds", {"most": Threshold(1, "")})
    monkeypatch.setattr(rule, "experiment", run_experiment)
    Path("pyproject.toml").write_text(
        "[tool.glassroom]\nselect = ['line-width']\nthresholds.line-width.most = 2"
    )
    for options, expected_value in ([], 2), (["--threshold", "line-width.most=3"], 3), (["--no-config"], 1):
        assert main(["check", str(ARCHIVE_PATH), "--device", "desktop", *options]) == 1
        assert f"Over {expected_value}." in capsys.readouterr().out


def test_rule_with_a_missing_run_is_listed_and_other_rules_still_apply(monkeypatch):
    def run_experiment(context):
        yield from context.run.rerun_on_device(copy.replace(context.run.device, depth_bits=17))
        return [Violation("Unproved.", 0)]

    monkeypatch.setattr(get_all_rules()["line-width"], "experiment", run_experiment)
    report = check_archive(select=[*RULE_IDS, "line-*"])
    assert (report.programs[0].unjudged, summarize_findings(report), len(report.findings)) == (
        ["line-width"],
        EXPECTED_FINDINGS,
        3,
    )
    assert "lacks a run that each needs: line-width" in report.render()
    assert check_archive(select=["line-width"]).exit_code == 2


def test_cli_creates_and_applies_a_baseline(capsys):
    command = ["check", str(ARCHIVE_PATH), "--baseline", "known.json"]
    assert main(command) == 2 and "--update-baseline creates it" in capsys.readouterr().err
    assert main([*command, "--select", "gl-error", "--update-baseline"]) == 0
    assert main([*command, "--select", "gl-error,low-*", "--report", "out/r.json"]) == 1
    (program,) = json.loads(Path("out/r.json").read_text())["programs"]
    assert [[f["rule"] for f in program[key]] for key in ("findings", "known")] == [
        [EXPECTED_FINDINGS[0][0]],
        ["gl-error"],
    ]


def rewrite_archive(mutate):
    with zipfile.ZipFile(ARCHIVE_PATH) as old, zipfile.ZipFile("new.zip", "w") as new:
        blobs = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(blobs.pop("manifest.json"))
        mutate(manifest, blobs)
        for name, data in {**blobs, "manifest.json": json.dumps(manifest)}.items():
            new.writestr(name, data)
    return "new.zip"


def get_saved_runs(manifest):
    return manifest["programs"][0]["runs"]


@pytest.mark.parametrize(
    ("mutate", "message"),
    [
        (
            lambda manifest, blobs: manifest.update(glassroom_recording=2),
            "has format 2, and this Glassroom reads 1",
        ),
        (lambda manifest, blobs: blobs.pop(get_saved_runs(manifest)[0]["blob"]), "is damaged: its blob"),
        (lambda manifest, blobs: blobs.update({get_saved_runs(manifest)[0]["blob"]: b"junk"}), "is damaged"),
        (lambda manifest, blobs: manifest["programs"][0].pop("frames"), "is damaged"),
        (lambda manifest, blobs: get_saved_runs(manifest).clear(), "lacks a run of frieze.html on desktop"),
        (
            lambda manifest, blobs: [
                run.update(purpose="") for run in get_saved_runs(manifest) if run["purpose"] == "phone"
            ],
            "lacks a run of frieze.html on phone",
        ),
    ],
)
def test_invalid_archive_is_unreadable_with_its_cause(mutate, message):
    report = check_archive(rewrite_archive(mutate))
    assert (report.exit_code, report.programs[0].status) == (2, "unreadable")
    assert message in report.programs[0].detail


def test_truncated_or_corrupt_file_is_reported():
    data = ARCHIVE_PATH.read_bytes()
    for corrupt_data in b"", data[: len(data) // 2], data[:200] + bytes(50) + data[250:]:
        Path("a.glassroom").write_bytes(corrupt_data)
        assert "is damaged" in check_archive("a.glassroom").programs[0].detail


def test_missing_device_or_frame_count_is_reported():
    assert "no run of frieze.html on laptop" in check_archive(devices=["laptop"]).programs[0].detail
    assert "contains 3 frames" in check_archive(frames=9).programs[0].detail


def test_saving_overwrites_no_other_file():
    page = Path(shutil.copy(FORMAT_1 / "project/site/index.html", "."))
    with pytest.raises(glassroom.GlassroomError, match="will not be overwritten"):
        glassroom.check(page, save=page)


def test_html_report_has_the_inspector_panels():
    page = check_archive(views=True).render("html")
    assert page.count('class="gr-image"') == 2 and "<script" not in page
    assert not re.search('(src|href)="(?!data:|#)', page)
    timeline, states, memory = (get_panel_text(page, panel) for panel in ("timeline", "states", "memory"))
    assert "4 draws, 1 stall and 16 bytes uploaded in a frame" in timeline
    assert re.search(r"Frames 1 to (\d) 10 4 1 16 bytes .* readPixels stalls frieze.html:35 0 \1", timeline)
    assert "1-3 drawArrays(TRIANGLE_STRIP) 3 times, 12 vertices, frieze.html:34" in states
    assert "4 drawArrays(TRIANGLE_STRIP) 4 vertices, frieze.html:37 enabled" in states
    assert "blendFunc ONE, ZERO" in states and "tint = 0.25" in states
    assert "frieze on unit 0: texture 1, 16×16 RGBA, NEAREST and LINEAR" in states
    assert "texture 1 16×16 RGBA frieze.html:24 1.0 KiB buffer 1 32 bytes of data frieze.html:20" in memory


def test_inspector_panels_report_truncation(monkeypatch):
    monkeypatch.setattr(
        inspector, "PAGE_LIMITS", inspector.PAGE_LIMITS._replace(max_calls=45, max_rows=2, max_draws=1)
    )
    page = check_archive(views=True).render("html")
    assert "Only the first 45 of" in get_panel_text(page, "timeline")
    assert "4 draws, 1 stall" in get_panel_text(page, "timeline")
    assert "1 more draw not shown" in get_panel_text(page, "states")
    assert "Smaller objects, with 32 bytes in all, are not shown" in get_panel_text(page, "memory")


@pytest.mark.slow
def test_check_imports_no_unused_module():
    script = "import sys, glassroom.cli.main as c; c.main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    result = run_python("-c", script, "check", ARCHIVE_PATH, "--device", "desktop")
    assert "gl-error" in result.stdout
    assert not set(result.stderr.split()) & {"bs4", "tqdm", "jinja2", "glassroom.classroom", "sqlite3"}
