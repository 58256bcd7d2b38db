"""A class: an nbgrader course directory, its configuration and its students."""

import errno
import logging
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook, InvalidEntry
from nbgrader.auth import Authenticator
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory
from sqlalchemy.exc import DBAPIError, OperationalError, SAWarning
from traitlets.config import Application

from ..common.errors import GlassroomError
from ..common.files import prepare_output, remove_on_error, write_atomically
from ..common.text import format_suggestion
from .assignment import Assignment
from .lms.student import Student
from .nbgrader_plugin.autograde import SubmissionReader
from .state import SECRET_FILE, STATE_DIRECTORY, load_class_secret
from .students import StudentRegistry

CONFIG_FILE = "nbgrader_config.py"
VALID_NAME = re.compile(r"\w[\w-]{0,63}")
_STORAGE_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_CONFIG_TEXT = """from pathlib import Path

from glassroom.classroom.nbgrader import configure

c = get_config()
c.CourseDirectory.root = str(Path(__file__).absolute().parent)
c.CourseDirectory.course_id = {course_id!r}
{exchange}configure(c)
"""


class _ErrorLogCollector(logging.Handler):
    """nbgrader logs why a step failed, and then raises an error that only points at the log."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []
        self.exception: BaseException | None = None  # The last that nbgrader was handling when it logged.

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())
        self.exception = sys.exception() or self.exception

    def get_reason(self) -> str:
        reasons = [
            message.strip().splitlines()[-1] for message in self.messages if message.startswith("Traceback")
        ] or self.messages
        return re.sub(r"^glassroom\.errors\.\w+: ", "", reasons[-1]) if reasons else ""


def _find_storage_error(error: BaseException | None) -> OSError | OperationalError | None:
    """Search the context of `error` for a full or read-only disk, or a database that cannot be written."""
    while error:
        if isinstance(error, OperationalError) or (
            isinstance(error, OSError) and error.errno in _STORAGE_ERRNOS
        ):
            return error
        error = error.__context__
    return None


def _reject_glob_characters(root: Path) -> None:
    if re.search(r"[*?\[]", str(root)):
        raise GlassroomError(f"nbgrader cannot work in {root}, as the path has *, ? or [ in it.")


class Classroom:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).absolute()
        if not (self.root / CONFIG_FILE).is_file():
            raise GlassroomError(
                f"{self.root} has no {CONFIG_FILE}. Go to a class's directory, or run `glassroom class create`."
            )
        _reject_glob_characters(self.root)
        # nbgrader runs `alembic` from the PATH, and this environment may never have been activated.
        os.environ["PATH"] = f"{os.environ.get('PATH', '')}{os.pathsep}{Path(sys.executable).parent}"
        # nbgrader causes three of these warnings for each new submission.
        warnings.filterwarnings("ignore", category=SAWarning, module="nbgrader")
        self._error_log, self.log = _ErrorLogCollector(), logging.Logger("nbgrader", logging.ERROR)
        self.log.addHandler(self._error_log)
        loader = Application(raise_config_file_errors=True)
        try:
            with chdir(self.root):
                loader.load_config_file(CONFIG_FILE, [str(self.root), *jupyter_config_path()])
        except Exception as error:
            raise GlassroomError(f"{CONFIG_FILE} failed, with {type(error).__name__}: {error}") from None
        self.config = loader.config
        self.config.CourseDirectory.root = str(self.root)
        if self.config.Autograde.get("exporter_class") is not SubmissionReader:
            raise GlassroomError(
                f"{CONFIG_FILE} does not call Glassroom's configure(c), so students' Python would run."
            )

    def create_course_directory(self, **traits: Any) -> CourseDirectory:
        return CourseDirectory(config=self.config, log=self.log, **traits)

    def open_gradebook(self) -> Gradebook:
        coursedir = self.create_course_directory()
        return Gradebook(
            coursedir.db_url, coursedir.course_id, Authenticator(config=self.config, log=self.log)
        )

    def get_assignment(self, name: str, is_new: bool = False) -> Assignment:
        if not VALID_NAME.fullmatch(name) and (is_new or re.search(r"[/\\*?+\[]|^\.", name)):
            raise GlassroomError(
                f"An assignment's name may only have letters, digits, _ and -, unlike '{name}'."
            )
        assignment = Assignment(self.create_course_directory(assignment_id=name), name, self.config)
        if not is_new and not assignment.get_directory("source").is_dir():
            names = sorted(path.name for path in assignment.get_directory("source").parent.glob("*"))
            suggestion = (
                format_suggestion(name, names) if names else "Create one with `glassroom class assign`."
            )
            raise GlassroomError(f"There is no assignment '{name}'. {suggestion}")
        return assignment

    def create_exchange_action(self, action: str, assignment: str, student_id: str = "*") -> Any:
        return getattr(ExchangeFactory(config=self.config), action)(
            coursedir=self.create_course_directory(assignment_id=assignment, student_id=student_id),
            authenticator=Authenticator(config=self.config, log=self.log),
            config=self.config,
            log=self.log,
        )

    def call_nbgrader(self, action: Callable[[], object]) -> None:
        """Call one of nbgrader's methods, and turn its failure into a GlassroomError.

        A converter's storage error is raised as it is, since every other student would hit it too.
        """
        self._error_log.messages.clear()
        self._error_log.exception = None
        try:
            with chdir(self.root):
                action()
        except (NbGraderException, ExchangeError, OSError) as error:
            if storage_error := _find_storage_error(self._error_log.exception):
                raise storage_error from None
            raise GlassroomError(self._error_log.get_reason() or str(error)) from None

    @property
    def registry(self) -> StudentRegistry:
        return StudentRegistry(self.root, self.open_gradebook)

    def list_students(self) -> list[Student]:
        return self.registry.list_students()

    def resolve_student_id(self, identifier: str) -> str:
        return self.registry.resolve_id(identifier)

    def list_students_with_work(
        self, assignment: Assignment, step: str, only: Sequence[str] = ()
    ) -> list[str]:
        return self.registry.list_ids_with_work(assignment, step, only)


@contextmanager
def translate_database_errors() -> Iterator[None]:
    """Raise a database error as a GlassroomError, and silence the traceback that nbgrader logs for it."""
    logger = logging.getLogger("tornado.application")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    except (DBAPIError, InvalidEntry) as error:
        cause = error.__context__ if isinstance(error, InvalidEntry) else error
        reason = cause.orig if isinstance(cause, DBAPIError) else error
        raise GlassroomError(f"The grade book cannot be used: {reason}.") from None
    finally:
        logger.disabled = was_disabled


@contextmanager
def remove_class_on_error(root: Path) -> Iterator[None]:
    """If the block raises, remove what it created of a class in `root`."""
    names = (
        () if (root / CONFIG_FILE).exists() else (CONFIG_FILE, SECRET_FILE, STATE_DIRECTORY, "gradebook.db")
    )
    with prepare_output(root), remove_on_error(*(root / name for name in names)):
        yield


def create_classroom(root: Path, course_id: str | None = None, exchange: Path | None = None) -> Classroom:
    course_id = course_id or re.sub(r"[^\w-]+", "-", root.resolve().name).strip("-")
    if not VALID_NAME.fullmatch(course_id):
        raise GlassroomError(
            f"A class's id may only have letters, digits, _ and -, unlike '{course_id}'. Give --id."
        )
    if (root / CONFIG_FILE).exists():
        raise GlassroomError(f"{root} is a class already.")
    _reject_glob_characters(root.absolute())
    root.mkdir(0o700, parents=True, exist_ok=True)  # On a shared server, students must not read it.
    exchange_line = f"c.Exchange.root = {str(exchange.absolute())!r}\n" if exchange else ""
    load_class_secret(root)
    write_atomically(root / CONFIG_FILE, _CONFIG_TEXT.format(course_id=course_id, exchange=exchange_line))
    classroom = Classroom(root)
    classroom.open_gradebook().close()
    return classroom
