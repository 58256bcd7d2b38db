"""Each rerun of each saved recording fails in turn. None may change a finding, or leave the status `checked`."""

from dataclasses import replace
from itertools import count, cycle

import pytest

import glassroom
from glassroom.archive.reading import ReplayRunner
from glassroom.recording.format import create_aborted_recording
from glassroom.rules.registry import get_all_rules
from tests.compatibility.fixtures import FORMAT_1, read_expected

pytestmark = pytest.mark.slow

RECORDING_NAMES = {
    "assumed-attribute-location": "attribute-shuffling",
    "context-loss": "context-loss",
    "depth-precision": "depth-bits",
    "incomplete-texture": "texture-stand-ins",
    "leaked-object": "longer-leak-run",
    "low-precision-float": "bisection-float",
    "low-precision-int": "bisection-int",
    "low-precision-sampler": "bisection-sampler",
    "missing-mipmaps": "mip-probes-missing",
    "needless-mipmaps": "mip-probes-needless",
    "point-clipping": "point-rescue",
    "point-size": "point-size",
    "runaway-shader": "loop-limit",
    "single-compression-format": "missing-compression-format",
    "unchecked-extension": "missing-extension",
    "undefined-glsl": "bisection-undefined",
}
OTHER_RECORDING_NAMES = ["error-probing", "pixel-ratio-reference", "frieze"]
FAILURE_STATUSES = ["timed-out", "host-fault", "context-lost", "too-large", "not-checked", "not-loaded"]


def check_with_failure(monkeypatch, name, failing_index=None, status=None):
    """Return the report, and the job overrides of each rerun."""
    find_rerun, indices, all_overrides = ReplayRunner._load_rerun, count(), []

    def fail_rerun(runner, run, compiler, overrides):
        rerun = yield from find_rerun(runner, run, compiler, overrides)
        all_overrides.append(overrides)
        return (
            replace(rerun, recording=create_aborted_recording(status))
            if next(indices) == failing_index
            else rerun
        )

    with monkeypatch.context() as patch:
        patch.setattr(ReplayRunner, "_load_rerun", fail_rerun)
        report = glassroom.check(FORMAT_1 / "recordings" / f"{name}.glassroom", config=False, views=False)
    return report, all_overrides


def summarize_findings(report):
    return {(finding.rule, finding.line, finding.severity) for finding in report.findings}


def test_every_rule_with_an_experiment_has_a_recording():
    rules = [
        rule
        for rule in get_all_rules().values()
        if rule.experiment and "refine" not in rule.experiment.__qualname__
    ]
    assert {rule.id for rule in rules} == RECORDING_NAMES.keys()
    expected = read_expected("recordings")
    for rule_id, name in RECORDING_NAMES.items():
        assert rule_id in [finding[0] for finding in expected[name][0]["findings"]]


@pytest.mark.parametrize("name", [*RECORDING_NAMES.values(), *OTHER_RECORDING_NAMES])
def test_incomplete_rerun_exits_2_and_adds_no_finding(monkeypatch, name):
    complete, all_overrides = check_with_failure(monkeypatch, name)
    assert (complete.programs[0].status, bool(all_overrides)) == ("checked", True)
    for index, status in zip(range(len(all_overrides)), cycle(FAILURE_STATUSES)):
        report, _ = check_with_failure(monkeypatch, name, index, status)
        assert report.exit_code == 2, (index, status)
        assert summarize_findings(report) <= summarize_findings(complete), (index, status)


@pytest.mark.parametrize("status", FAILURE_STATUSES)
def test_incomplete_context_loss_rerun_is_not_checked(monkeypatch, status):
    _, all_overrides = check_with_failure(monkeypatch, "context-loss")
    index = next(index for index, overrides in enumerate(all_overrides) if overrides.get("lose_context"))
    (program,) = check_with_failure(monkeypatch, "context-loss", index, status)[0].programs
    assert program.status == "not-checked"
    assert "context-loss" not in [finding.rule for finding in program.findings]
