"""The plugin for nbgrader's own `export`."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from ...common.files import read_text, write_atomically
from ...common.spreadsheet import format_csv
from ..assignment import Assignment
from ..final_grades import GradeStatus, load_final_grades
from ..students import StudentRegistry


class FinalGradeExporter(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's CSV, without dropped students, and with every score left empty that is not final."""

    def export(self, gradebook: Gradebook) -> None:
        coursedir = self.parent.coursedir
        registry = StudentRegistry(
            Path(coursedir.root), lambda: Gradebook(coursedir.db_url, coursedir.course_id)
        )
        active_ids = {student.id for student in registry.list_students()}
        pending_statuses = self._load_pending_statuses(gradebook)
        gradebook.db.expire_all()
        super().export(gradebook)
        path = Path(self.to or "grades.csv")
        header, *rows = (line.split(",") for line in read_text(path).splitlines())
        students = {student.id: student for student in gradebook.students}
        rows = [row for row in rows if row[3] in active_ids]
        for row in rows:
            assignment_name, student = row[0], students[row[3]]
            # nbgrader quotes nothing, so a comma in a name would shift the scores into other columns.
            row[4:-4] = student.last_name or "", student.first_name or "", student.email or ""
            if status := pending_statuses.get((assignment_name, student.id)):
                self.log.warning("%s has no final score for %s: %s.", student.id, assignment_name, status)
                row[-4:-1] = "", "", ""  # raw_score, late_submission_penalty and score.
        write_atomically(path, format_csv([header, *rows]))

    def _load_pending_statuses(self, gradebook: Gradebook) -> dict[tuple[str, str], GradeStatus]:
        """Return the status of each grade that is not final, by assignment name and student id."""
        selected_names = set(map(str, self.assignment))
        assignments = [
            Assignment(self.parent.coursedir, row.name, self.config)
            for row in gradebook.assignments
            if row.notebooks and (row.name in selected_names or not selected_names)
        ]
        return {
            (assignment.name, student_id): grade.status
            for assignment in assignments
            if assignment.exercises
            for student_id, grade in load_final_grades(assignment).items()
            if grade.is_pending
        }
