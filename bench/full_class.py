"""Grade a whole class with a fault in every tenth submission, kill the run repeatedly, and check every score.

python -m bench.full_class [STUDENTS [KILLS]]
"""

import csv
import io
import json
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from glassroom.course.course import read_lesson

from .submissions import ANSWER_FILES, FAULTS, Scores, create_answered_notebook, inject_fault

LESSON, POINTS = "01-limits", 10
COMMAND = [sys.executable, "-m", "glassroom", "class"]
UNIQUE_ANSWER_RATIO = 0.1  # The fraction of students whose answers are unique. The rest share theirs.


def run_command(directory: Path, *arguments: str | Path) -> str:
    start = time.perf_counter()
    process = subprocess.run([*COMMAND, *arguments], cwd=directory, capture_output=True, text=True)
    if "Traceback" in process.stderr or not process.stdout:
        raise RuntimeError(process.stderr)
    print(f"{arguments[0]}: {time.perf_counter() - start:.0f} s", flush=True)
    return process.stdout


def write_submissions(directory: Path, student_count: int, rng: random.Random) -> dict[str, Scores]:
    """Write a zip as Canvas does, and return each student's expected scores."""
    release, expected = read_lesson(directory / f"release/week/{LESSON}.ipynb"), {}
    with zipfile.ZipFile(directory / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for index in range(student_count):
            signature = str(index) if rng.random() < UNIQUE_ANSWER_RATIO else ""
            notebook, scores = create_answered_notebook(
                release, lambda _: rng.choices([*ANSWER_FILES, None], [5, 2, 2, 1])[0], signature
            )
            fault = FAULTS[index // 10 % len(FAULTS)] if index % 10 == 0 else ""
            name, data = inject_fault(f"{LESSON}.ipynb", notebook, scores, fault, rng)
            archive.writestr(f"studentno{index}_{1000 + index}_{rng.randrange(10**6)}_{name}", data)
            expected[f"s{index:03}"] = scores
    return expected


def main(directory: Path, student_count: int = 300, kill_count: int = 5) -> None:
    rng = random.Random(1)
    rows = "".join(f'"Student, No. {n}",{1000 + n},s{n:03}\n' for n in range(student_count))
    (directory / "roster.csv").write_text(f"Student,ID,SIS Login ID\n{rows}")
    run_command(directory, "create", ".", "--id", "bench", "--roster", "roster.csv")
    run_command(directory, "assign", "week", LESSON)
    run_command(directory, "release", "week")
    expected = write_submissions(directory, student_count, rng)
    run_command(directory, "collect", "week", "canvas.zip")

    start = time.perf_counter()
    for kill_number in range(1, kill_count + 1):
        with subprocess.Popen(
            [*COMMAND, "grade", "week"], cwd=directory, stdout=subprocess.DEVNULL
        ) as grading:
            while grading.poll() is None and len(
                [*directory.glob("autograded/*")]
            ) < student_count * kill_number // (kill_count + 1):
                time.sleep(0.1)
            time.sleep(rng.random())
            grading.kill()
    report = json.loads(run_command(directory, "grade", "week", "--format", "json"))
    print(f"grading in all, with {kill_count} kills: {time.perf_counter() - start:.0f} s")
    distinct_count = len([*directory.glob(".glassroom-class/marks/*.json")])
    print(f"{distinct_count} distinct answers; {len(report['problems'])} left to the instructor")

    path = max(directory.glob("submitted/*/week/*.ipynb"))
    notebook, expected[path.parts[-3]] = create_answered_notebook(
        read_lesson(path), lambda _: ANSWER_FILES[0], "handed in again"
    )
    path.write_text(json.dumps(notebook))
    print(*json.loads(run_command(directory, "grade", "week", "--format", "json"))["summary"])

    exported = list(csv.DictReader(io.StringIO(run_command(directory, "export", "week"))))
    actual = {
        row["id"]: {id_: float(row[id_]) / POINTS if row[id_] else None for id_ in expected[row["id"]]}
        for row in exported
    }
    mismatches = {
        student: (actual.get(student), scores)
        for student, scores in expected.items()
        if actual.get(student) != scores
    }
    if mismatches or len(exported) != student_count:
        sys.exit(f"Wrong scores, as (actual, expected): {mismatches}")
    print(f"All {sum(map(len, expected.values()))} scores are as expected.")
    run_command(directory, "report", "week")
    run_command(directory, "feedback", "week")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory), *map(int, sys.argv[1:]))
