"""Load a course from disk. docs/exercises.md describes the layout and the format."""

import difflib
import hashlib
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ..common.errors import GlassroomError, InputError
from ..common.files import read_bytes, read_text
from ..common.notebook_io import Notebook, find_answer_cells, parse_notebook
from ..devices import BUILTIN_DEVICE_NAMES, load_builtin_device, resolve_devices
from ..devices.capabilities import match_capabilities
from ..execution.job import Script
from ..execution.program import Program
from ..gl.run_statistics import MEASURES
from ..recording.images import Tolerance
from ..rules.api import RuleTag
from ..rules.registry import get_all_rules, get_cost_rule_ids, get_tagged_rule_ids
from ..sources.locations import ScriptSource

PRACTICE_SEED = 1
FULL_SCORE, PARTIAL_SCORE, NO_SCORE = SAMPLE_DIRECTORIES = ("full-score", "partial-score", "no-score")
_Dimension = Annotated[int, msgspec.Meta(ge=1, le=1024)]
_FileName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*\Z")]


class Budget(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An upper bound on one measure. If `is_met_by_starter`, meeting it earns nothing but exceeding it loses
    points.

    Exceeding a `required` budget makes the score 0. A budget with a `rule` has no points of its own: that rule's
    criterion is unmet while the budget is exceeded, even if the rule reports nothing.
    """

    measure: str
    max_value: int = msgspec.field(name="most")
    is_met_by_starter: bool = msgspec.field(default=True, name="starter_meets")
    required: bool = False
    rule: str | None = None
    devices: tuple[str, ...] = ()  # Where it applies. Empty means every device of the exercise.
    scene_data_only: bool = False  # For "uploaded": see course/constant_uploads.py.


class ExerciseConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An exercise.toml. The starter's image is wrong on `failing_devices`, and it violates each of `rules`."""

    format: Literal[1]
    title: str
    devices: tuple[str, ...]
    failing_devices: tuple[str, ...] = msgspec.field(name="breaks_on")
    rules: tuple[str, ...]
    hints: tuple[str, ...]
    points: Annotated[float, msgspec.Meta(gt=0)] = 10
    frames: int = 3
    # Cost rules whose criterion is unmet even if the finding is only a hint.
    strict_rules: tuple[str, ...] = msgspec.field(default=(), name="strict")
    # Rules whose hints are not shown.
    suppressed_hint_rules: tuple[str, ...] = msgspec.field(default=(), name="quiet")
    # Rules that the starter satisfies, and an answer must too.
    regression_rules: tuple[str, ...] = msgspec.field(default=(), name="keeps")
    # Rules that the scene forces a correct answer to violate.
    allowed_rules: tuple[str, ...] = msgspec.field(default=(), name="allows")
    # Glob patterns of the capabilities that an answer may branch on. None disables the check for sniffing.
    capabilities: tuple[str, ...] | None = None
    webgl1_limits: tuple[str, ...] = ()  # Limits whose WebGL 1 values also bind an answer that uses WebGL 2.
    thresholds: dict[str, dict[str, float]] = msgspec.field(default_factory=dict)
    size: tuple[_Dimension, _Dimension] = (320, 200)
    reference_in_device_pixels: bool = False  # The reference gets a canvas of `size` times the pixel ratio.
    assets: tuple[_FileName, ...] = ()  # Files in notebooks/assets.
    budgets: tuple[Budget, ...] = ()
    tolerance: Tolerance = msgspec.field(default_factory=Tolerance)
    device_tolerances: dict[str, Tolerance] = msgspec.field(default_factory=dict, name="tolerance_on")


@dataclass(frozen=True, eq=False)
class Exercise:
    id: str
    config: ExerciseConfig
    starter: str
    reference: str
    scene: str
    solutions_directory: Path | None  # None in a release.
    assets: dict[str, bytes]

    def create_program(self, code: str, seed: int, name: str = "cell") -> Program:
        config = self.config
        tolerances = {
            device: config.device_tolerances.get(device, config.tolerance) for device in config.devices
        }
        graded_rules = {*config.rules, *config.regression_rules}
        return Program(
            ScriptSource(name, code),
            Script(
                code, self.scene, *config.size, disable_antialiasing=True, assets=self.assets, hold_clock=True
            ),
            frames=config.frames,
            seed=seed,
            tolerances=tolerances,
            lose_context=not graded_rules.isdisjoint(get_tagged_rule_ids(RuleTag.NEEDS_CONTEXT_LOSS)),
            skipped_rule_ids=(get_cost_rule_ids() - graded_rules).union(config.allowed_rules),
            thresholds=config.thresholds,
        )

    def is_starter(self, code: str) -> bool:
        return code.split() == self.starter.split()

    def is_attempt(self, code: str) -> bool:
        return bool(code.strip()) and not self.is_starter(code)

    def read_solution(self, file: str = "solution.js") -> str:
        """Return the text of `file` in `solutions_directory`, or "" for a released exercise."""
        return read_text(self.solutions_directory / file) if self.solutions_directory else ""

    def read_samples(self, *directories: str) -> dict[str, str]:
        """Return the sample answers in `directories` (default: all), by path, such as "no-score/blank.js"."""
        return {
            f"{directory}/{path.name}": read_text(path)
            for directory in directories or SAMPLE_DIRECTORIES
            for path in (
                sorted((self.solutions_directory / directory).glob("*.js"))
                if self.solutions_directory
                else ()
            )
        }

    def read_published_answers(self) -> dict[str, str]:
        """Return every answer with a full score, by name: "solution", "alternative", "full-score/NAME"."""
        answers = {file: self.read_solution(file) for file in ("solution.js", "alternative.js")}
        answers |= self.read_samples(FULL_SCORE)
        return {file.removesuffix(".js"): code for file, code in answers.items() if code}

    def compute_grading_seed(self, secret: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{secret}\0{self.id}".encode()).digest()[:4], "big")


class Course:
    """A directory of lessons and exercises. Its lessons may also use the built-in exercises.

    With `released`, `root` has the layout that students get: notebooks, `exercises/` and no solutions.
    """

    def __init__(self, root: Path, released: bool = False) -> None:
        self.root, self.notebooks_directory = root, root if released else root / "notebooks"
        self._solutions_directory = None if released else root / "solutions"
        if not released and not (self.notebooks_directory / "exercises").is_dir():
            raise GlassroomError(f"{root} is not a course: it has no directory notebooks/exercises.")
        self._exercises: dict[str, Exercise] = {}

    @cached_property
    def exercise_ids(self) -> list[str]:
        return sorted(path.parent.name for path in self.notebooks_directory.glob("exercises/*/exercise.toml"))

    def list_lesson_paths(self) -> list[Path]:
        return sorted(self.notebooks_directory.glob("*.ipynb"))

    @cached_property
    def exercise_ids_by_lesson(self) -> dict[str, list[str]]:
        """The ids are in cell order."""
        return {
            path.stem: [cell.exercise_id for cell in find_answer_cells(read_lesson(path))]
            for path in self.list_lesson_paths()
        }

    def find_owning_course(self, exercise_id: str) -> Course:
        """Return this course or the built-in one, whichever defines `exercise_id`."""
        if exercise_id in self.exercise_ids:
            return self
        if exercise_id in load_builtin_course().exercise_ids:
            return load_builtin_course()
        close_matches = difflib.get_close_matches(
            exercise_id[:60], [*self.exercise_ids, *load_builtin_course().exercise_ids], 1
        )
        suggestion = f" Did you mean '{close_matches[0]}'?" if close_matches else ""
        raise InputError(f"There is no exercise '{exercise_id[:60]}'.{suggestion}")

    def load_exercise(self, exercise_id: str) -> Exercise:
        if (owning_course := self.find_owning_course(exercise_id)) is not self:
            return owning_course.load_exercise(exercise_id)
        if exercise_id not in self._exercises:
            directory = self.notebooks_directory / "exercises" / exercise_id
            starter, reference, scene = (
                directory / f"{name}.js" for name in ("starter", "reference", "scene")
            )
            config = _read_config(directory / "exercise.toml")
            self._exercises[exercise_id] = Exercise(
                exercise_id,
                config,
                read_text(starter),
                read_text(reference if reference.exists() else starter),
                read_text(scene),
                self._solutions_directory / exercise_id if self._solutions_directory else None,
                {name: read_bytes(self.get_asset_path(name)) for name in config.assets},
            )
        return self._exercises[exercise_id]

    def get_asset_path(self, name: str) -> Path:
        """Return the path of this course's asset `name`, falling back to the built-in course's."""
        own_path, builtin_path = (
            course.notebooks_directory / "assets" / name for course in (self, load_builtin_course())
        )
        return builtin_path if builtin_path.is_file() and not own_path.is_file() else own_path


def load_adjacent_course(directory: Path) -> Course:
    """Load the course of the notebooks in `directory`. Never grade with it: a student can edit those files."""
    directory = directory.absolute()
    modification_times = frozenset(
        (path, path.stat().st_mtime_ns) for path in directory.glob("exercises/*/*.*")
    )
    return _load_adjacent_course_cached(directory, modification_times)


@lru_cache(maxsize=4)
def _load_adjacent_course_cached(directory: Path, modification_times: frozenset[tuple[Path, int]]) -> Course:
    """`modification_times` is part of the cache key, so that an edit needs no kernel restart."""
    if modification_times and directory.name == "notebooks" and (directory.parent / "solutions").is_dir():
        return Course(directory.parent)
    return Course(directory, released=True)


def read_lesson(path: Path) -> Notebook:
    return parse_notebook(read_bytes(path), path)


def _read_config(path: Path) -> ExerciseConfig:
    try:
        config = msgspec.convert(tomllib.loads(read_text(path)), ExerciseConfig)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise GlassroomError(f"{path} is not an exercise file: {error}") from None
    for field, values, valid_values in [
        ("devices", config.devices, BUILTIN_DEVICE_NAMES),
        ("breaks_on", config.failing_devices, [name for name in config.devices if name != "desktop"]),
        ("tolerance_on", config.device_tolerances, config.devices),
        ("rules", config.rules, get_all_rules()),
        ("allows", config.allowed_rules, get_all_rules()),
        ("keeps", config.regression_rules, get_all_rules()),
        (
            "thresholds",
            [f"{rule}.{name}" for rule, names in config.thresholds.items() for name in names],
            [f"{rule.id}.{name}" for rule in get_all_rules().values() for name in rule.thresholds],
        ),
        ("quiet", config.suppressed_hint_rules, get_all_rules()),
        ("webgl1_limits", config.webgl1_limits, load_builtin_device("desktop").webgl1_limits),
        ("strict", config.strict_rules, [*config.rules, *config.regression_rules]),
        ("budgets.rule", [budget.rule for budget in config.budgets if budget.rule], config.rules),
        ("budgets.devices", [name for budget in config.budgets for name in budget.devices], config.devices),
        ("budgets", [budget.measure for budget in config.budgets], MEASURES),
    ]:
        if unknown_values := [name for name in values if name not in valid_values]:
            raise GlassroomError(
                f"{path}: `{field}` names '{unknown_values[0]}'. Choose from {', '.join(valid_values)}."
            )
    for pattern in config.capabilities or ():
        if not match_capabilities([pattern], resolve_devices(BUILTIN_DEVICE_NAMES)):
            raise GlassroomError(f"{path}: `capabilities` has '{pattern}', which matches no capability.")
    if any(budget.scene_data_only and budget.measure != "uploaded" for budget in config.budgets):
        raise GlassroomError(
            f"{path}: `scene_data_only` applies only to a budget whose measure is 'uploaded'."
        )
    if "desktop" not in config.devices:
        raise GlassroomError(f"{path}: `devices` must include desktop.")
    if not (
        config.failing_devices
        or config.rules
        or any(not budget.is_met_by_starter for budget in config.budgets)
    ):
        raise GlassroomError(f"{path}: the starter already does all that is asked, so nothing can be earned.")
    return config


@cache
def load_builtin_course() -> Course:
    """An editable install reads the course from the checkout, so that edits apply without reinstalling."""
    import_root = Path(__file__).parents[2]  # A wheel or a Gradescope bundle has glassroom_course here.
    is_editable = import_root.name == "checker" and (import_root.parent / "notebooks").is_dir()
    return Course(import_root.parent if is_editable else import_root / "glassroom_course")
