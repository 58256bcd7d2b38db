"""The class report: the distribution of scores, the rules that were violated, and the answers that match."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ...common.text import format_count
from ...rules.registry import get_all_rules
from ..assignment import Assignment
from ..classroom import Classroom
from ..command_result import CommandResult
from ..final_grades import QuestionGrade, list_questions, load_final_grades
from ..html_pages import write_page
from ..similarity import AnswerMatch, find_matches

BIN_COUNT = 10
# By notebook name and question id, then by student id.
type GradesByQuestion = dict[tuple[str, str], dict[str, QuestionGrade]]


class Distribution(msgspec.Struct):
    """`bins` counts the scores in each tenth of the points. A full score is in the last bin."""

    name: str
    points: float
    count: int
    mean: float | None
    median: float | None
    bins: list[int]
    outcomes: dict[str, int]


class ViolatedRule(msgspec.Struct):
    rule: str
    summary: str
    students: int
    exercises: list[str]


class ClassReport(CommandResult):
    """`totals` are before penalties, and count the questions that have a final score so far."""

    totals: Distribution
    questions: list[Distribution] = msgspec.field(name="parts")
    rules: list[ViolatedRule]
    matches: list[AnswerMatch]
    pending: list[str] = msgspec.field(name="waiting")


def _compute_distribution(
    name: str, points: float, scores: list[float], outcomes: Counter[str]
) -> Distribution:
    bins = Counter(
        min(BIN_COUNT - 1, max(0, int(round(score * BIN_COUNT / points, 6)))) if points else 0
        for score in scores
    )
    mean, median = (
        round(statistic(scores), 2) if scores else None for statistic in (statistics.fmean, statistics.median)
    )
    counts = [bins[index] for index in range(BIN_COUNT)]
    return Distribution(name, points, len(scores), mean, median, counts, dict(outcomes.most_common()))


def _list_violated_rules(by_question: GradesByQuestion) -> list[ViolatedRule]:
    violations_by_rule: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for grades in by_question.values():
        for student, question in grades.items():
            for rule_id in question.automatic.rules if question.automatic else ():
                violations_by_rule[rule_id].add((student, question.name))
    rules = []
    for rule_id, pairs in violations_by_rule.items():
        students, exercises = map(set, zip(*pairs, strict=True))
        summary = rule.doc.strip().partition("\n")[0] if (rule := get_all_rules().get(rule_id)) else ""
        rules.append(ViolatedRule(rule_id, summary, len(students), sorted(exercises)))
    return sorted(rules, key=lambda violated: (-violated.students, violated.rule))


def _list_matches(assignment: Assignment, by_question: GradesByQuestion) -> Iterator[AnswerMatch]:
    for grades in by_question.values():
        answers = {id_: q.automatic.code for id_, q in grades.items() if q.automatic and q.automatic.code}
        if answers:
            yield from find_matches(
                assignment.course.load_exercise(next(iter(grades.values())).name), answers
            )


def write_report(classroom: Classroom, name: str, page_path: Path | None = None) -> ClassReport:
    """Reads the recorded grades, and runs no answer."""
    assignment = classroom.get_assignment(name)
    classroom.list_students_with_work(assignment, "autograded")
    grades, students = (
        load_final_grades(assignment),
        {student.id: student for student in classroom.list_students()},
    )
    questions = list_questions(assignment)
    by_question: GradesByQuestion = {(question.notebook, question.id): {} for question in questions}
    totals, pending_messages = [], []
    for student in students:
        grade = grades[student]
        if scores := [question.score for question in grade.questions if question.score is not None]:
            totals.append(sum(scores))
        if grade.is_stale:
            pending_messages.append(f"{student} is {grade.status}.")
        for question in grade.questions:
            if question.points is not None:
                by_question[question.notebook, question.id][student] = question
            if question.automatic and question.score is None and not question.is_held:
                pending_messages.append(
                    f"{student} has no score for {question.name}. {question.automatic.detail}"
                )
    distributions = [
        _compute_distribution(
            question.name,
            question.points or 0,
            [q.score for q in question_grades.values() if q.score is not None],
            Counter(q.automatic.status for q in question_grades.values() if q.automatic),
        )
        for question, question_grades in zip(questions, by_question.values(), strict=True)
    ]
    report = ClassReport(
        totals=_compute_distribution(
            name, sum(distribution.points for distribution in distributions), totals, Counter()
        ),
        questions=distributions,
        rules=_list_violated_rules(by_question),
        matches=list(_list_matches(assignment, by_question)),
        pending=pending_messages,
    )
    page_path = page_path or classroom.root / f"{name}-report.html"
    statuses = Counter(grades[student].status for student in students)
    write_page(
        page_path,
        "report.html",
        title=f"{name}: class report",
        report=report,
        students=students,
        statuses=statuses,
    )
    report.summary += [*_format_highlights(report), f"Wrote {page_path}."]
    return report


def _format_highlights(report: ClassReport) -> Iterator[str]:
    if (totals := report.totals).count:
        yield f"Mean {totals.mean:g} and median {totals.median:g}, of {totals.points:g}."
    for violated in report.rules[:3]:
        yield f"{format_count(violated.students, 'student')} broke {violated.rule}."
    yield f"{format_count(sum(not match.short for match in report.matches), 'group')} of matching answers."
