"""Release an assignment."""

import shutil
import sys
from copy import deepcopy
from pathlib import Path

from nbgrader.converters import GenerateAssignment

from ...common.errors import GlassroomError
from ...common.text import format_count
from ..assignment import Assignment
from ..classroom import Classroom
from ..command_result import CommandResult
from ..locking import create_draft_directory
from ..migration import ensure_records


def release_assignment(classroom: Classroom, name: str, force: bool = False) -> CommandResult:
    """Write the students' copy as a directory and a zip, and put it in the exchange if there is one."""
    assignment = classroom.get_assignment(name)
    directory = assignment.get_directory("release")
    if directory.exists() and not force:
        raise GlassroomError(
            f"'{name}' has been released. --force releases it again, and regrades what that changes."
        )
    with create_draft_directory(classroom.root) as draft_directory:
        if directory.exists():
            # A dry run first, so that an error in the source leaves the release and the grade book as they are.
            _generate_release(classroom, name, draft_directory / "dry-run", update_gradebook=False)
            ensure_records(assignment)
        draft = _generate_release(classroom, name, draft_directory / "release", update_gradebook=True)
        draft_archive = shutil.make_archive(str(draft_directory / name), "zip", draft.parent, draft.name)
        directory.parent.mkdir(parents=True, exist_ok=True)
        if directory.exists():
            shutil.move(directory, draft_directory / "previous")
        shutil.move(draft, directory)
        shutil.move(draft_archive, archive := f"{directory}.zip")
    result = CommandResult(summary=[f"Wrote {directory} and {archive}, which you can hand out."])
    if graded_ids := assignment.list_student_ids("autograded"):
        result.notes.append(
            f"Run `glassroom class grade {name}`: until then, {format_count(len(graded_ids), 'grade')} cannot be final."
        )
    exchange_action = classroom.create_exchange_action("ReleaseAssignment", name)
    is_configured = "root" in classroom.config.Exchange or not hasattr(exchange_action, "root")
    if sys.platform != "win32" and (is_configured or Path(exchange_action.root).is_dir()):
        exchange_action.force = True
        try:
            classroom.call_nbgrader(exchange_action.start)
            result.summary.append(f"Students can fetch {name} from the exchange.")
        except GlassroomError as error:
            result.problems.append(f"It is not in the exchange. {error}")
    return result


def _generate_release(classroom: Classroom, name: str, output_root: Path, update_gradebook: bool) -> Path:
    """Run nbgrader's converter with `output_root` in place of release/, and return the assignment's directory."""
    config = deepcopy(classroom.config)
    config.SaveCells.enabled = update_gradebook
    coursedir = classroom.create_course_directory(
        assignment_id=name, release_directory=str(output_root.relative_to(classroom.root))
    )
    converter = GenerateAssignment(
        coursedir, config=config, log=classroom.log, force=True, no_database=not update_gradebook
    )
    classroom.call_nbgrader(converter.start)
    return Assignment(coursedir, name, config).get_directory("release")
