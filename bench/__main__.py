import argparse
import os
import tempfile
from pathlib import Path

from . import checking, grading, live, parsing, scaling, startup

SUITES = {
    "start": startup.measure,
    "live": live.measure,
    "check": checking.measure,
    "lint": checking.measure_against_lint,
    "grade": grading.measure,
    "growth": scaling.measure,
    "glsl": parsing.measure,
}

parser = argparse.ArgumentParser(prog="python -m bench", description="Time Glassroom beside its baselines.")
parser.add_argument("--only", action="append", choices=SUITES)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
print("| Work | Glassroom | Baseline | | Ratio | Aim |\n|---|--:|---|--:|--:|--:|")
for name in parser.parse_args().only or SUITES:
    with tempfile.TemporaryDirectory() as directory:
        for row in SUITES[name](Path(directory)):
            print(row, flush=True)
