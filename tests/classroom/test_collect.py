"""Which version of a student's work counts, and when it was submitted."""

import threading

import pytest

from glassroom.classroom import locking
from tests.support.helpers import write_json

pytestmark = pytest.mark.slow


def create_source(classroom, score, name="ana/week.ipynb", **options):
    return classroom.create_source({name: classroom.create_notebook({"meadow": score})}, **options)


def get_total(classroom):
    classroom.run("grade")
    return classroom.get_totals()["ana"]


@pytest.mark.parametrize("name", ["ana/week.ipynb", "silvaana_51_7_week.ipynb"])
def test_older_source_never_replaces_newer_work(classroom, name):
    old, new = (create_source(classroom, score, name, as_zip="_" in name) for score in (3, 9))
    for source in (old, new, old):
        classroom.run("collect", source)
    assert get_total(classroom) == 9
    classroom.run("collect", old, "--replace", "ana")
    assert get_total(classroom) == 3


def test_unseen_source_with_older_files_is_left_to_the_instructor(classroom):
    classroom.run("collect", create_source(classroom, 9, modified_at="2020-01-20", as_zip=True))
    classroom.run("collect", create_source(classroom, 3, modified_at="2020-01-10", as_zip=True), exit_code=2)
    assert get_total(classroom) == 9


def test_earlier_answer_in_a_new_source_is_left_to_the_instructor(classroom):
    for score, exit_code in ((9, 0), (3, 0), (9, 2)):
        classroom.run("collect", create_source(classroom, score), exit_code=exit_code)


def test_submission_times_order_the_versions(classroom):
    for score, day in ((9, 10), (3, 5), (4, 12), (9, 14), (4, 12)):
        classroom.submit("ana", {"meadow": score}, time=f"2020-01-{day:02} 00:00")
    assert get_total(classroom) == 9


def test_newer_work_survives_formgraders_collect(classroom):
    classroom.submit("ana", {"meadow": 9})
    classroom.collect_with_formgrader("ana", classroom.create_notebook({"meadow": 3}), "2020-01-01 00:00")
    assert get_total(classroom) == 9


def test_second_copy_of_a_notebook_earns_the_better_score(classroom):
    first = classroom.create_notebook({"meadow": 2, "mosaic": 6})
    second = classroom.create_notebook({"meadow": 9}, {"question-1": "Only in the copy."})
    classroom.run("collect", classroom.create_source({"ana/week.ipynb": first, "ana/week (1).ipynb": second}))
    classroom.run("grade")
    row = classroom.export()["ana"]
    assert (row["meadow"], row["mosaic"], row["status"]) == ("9", "6", "needs a manual grade")
    assert "Only in the copy." in (classroom.root / "autograded/ana/week/week.ipynb").read_text()


def test_students_file_never_sets_the_time(classroom, tmp_path):
    notebook, early = classroom.create_notebook({"meadow": 10}), "2020-01-01 00:00 UTC"
    with (classroom.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n")
    directory = tmp_path / "exchange/class/inbound/ana+week+2020-02-03 06:00:00.000000 UTC+x"
    write_json(directory / "week.ipynb", notebook)
    for name in ("timestamp.txt", "old/timestamp.txt", "week/timestamp.txt"):
        write_json(directory / name, {}).write_text(early)
    classroom.run("collect")
    files = {"kimbo_52_1_week.ipynb": notebook, "kimbo_52_2_timestamp.txt": early}
    classroom.run("collect", classroom.create_source(files, as_zip=True))
    classroom.run(
        "collect", classroom.create_source({"cy/week.ipynb": notebook, "cy/old/timestamp.txt": early})
    )
    classroom.run("grade")
    assert {id_: row["hours_late"] for id_, row in classroom.export().items()} == {
        "ana": "42",
        "bo": "",
        "cy": "",
    }


def test_version_without_a_time_drops_the_earlier_time(classroom, caplog):
    classroom.submit("ana", {"meadow": 5}, time="2020-02-03 00:00")
    assert get_total(classroom) == 4
    result = classroom.run("collect", create_source(classroom, 10))
    assert any("Lateness cannot be known for ana" in note for note in result["notes"])
    assert get_total(classroom) == 10
    assert "Lateness cannot be known for ana" in caplog.text


@pytest.mark.parametrize(
    "time", ["2020-02-01 18:00 +0300", "2020-02-01T18:00+03:00", "2020-02-01 16:00 Europe/Paris"]
)
def test_timestamp_is_read_in_its_own_zone(classroom, time):
    files = {"ana/week.ipynb": classroom.create_notebook({"meadow": 5}), "ana/timestamp.txt": time}
    classroom.run("collect", classroom.create_source(files))
    classroom.run("grade")
    assert classroom.export()["ana"]["hours_late"] == "3"


def test_invalid_timestamp_is_named(classroom):
    classroom.submit("ana", {"meadow": 5})
    (classroom.root / "submitted/ana/week/timestamp.txt").write_text("yesterday")
    assert "timestamp.txt is not a time" in classroom.run("grade", exit_code=2)["problems"][0]
    assert classroom.get_totals() == {"ana": "not graded yet"}


def test_fixed_extension_stays_when_the_due_date_moves(classroom):
    for student in ("ana", "bo"):
        classroom.submit(student, {"meadow": 10}, time="2020-02-03 11:00")
    classroom.run("extend", "ana", "--until", "2020-02-03 12:00")
    classroom.run("extend", "bo", "--days", 2)
    classroom.run("grade")
    assert classroom.get_totals() == {"ana": 10, "bo": 10}
    classroom.run("deadline", "--due", "2020-01-31 12:00")
    assert classroom.get_totals() == {"ana": 10, "bo": 9}
    classroom.run("deadline", "--due", "2020-02-05 12:00")
    classroom.submit("ana", {"meadow": 10}, time="2020-02-05 13:00")
    assert get_total(classroom) == 9


def test_times_are_read_and_printed_in_the_class_zone(classroom):
    summary = classroom.run("deadline", "--timezone", "Asia/Tokyo")["summary"]
    assert "2020-02-01 21:00 Asia/Tokyo" in summary[0]
    assert (
        "2020-02-03 23:59 Asia/Tokyo" in classroom.run("extend", "ana", "--until", "2020-02-03")["summary"][0]
    )
    assert (
        "2020-02-02 01:00 Asia/Tokyo"
        in classroom.run("deadline", "--due", "2020-02-01 17:00 Europe/Paris")["summary"][0]
    )
    classroom.run("deadline", "--timezone", "Mars/Olympus", exit_code=2)


def test_second_command_on_a_class_is_refused(classroom, monkeypatch, capsys):
    monkeypatch.setattr(locking, "LOCK_TIMEOUT_SECONDS", 0.05)
    with locking.lock_class(classroom.root):
        (thread := threading.Thread(target=classroom.export)).start()
        thread.join()
    assert classroom.exit_code == 2
    assert "Another command is working on the class" in capsys.readouterr().err
    classroom.export()
    assert classroom.exit_code == 0
