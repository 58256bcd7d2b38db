"""Find the owners that a file name identifies. Every identifier in the name must agree."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from .student import ALL_ASSIGNMENTS, Student, normalize_identifier, normalize_name, split_name

# What Moodle writes in place of a name under anonymous marking, in English, French and German.
_BLIND_NAME = re.compile(r"(?:.*-)?(?:participant|participante|teilnehmer(?:\W?in)?)", re.IGNORECASE)
_TOKEN = re.compile(r"[^\s_.,()-]+")
_MAX_SPAN_TOKENS = 12
_MIN_NUMBER_LENGTH = 4  # A shorter number inside a file name is more likely a week or a version.
# Words that follow an id in a file name and are not a surname.
_FILE_NAME_WORDS = (
    "answer answers assignment copy draft ex exercise exercises final fixed homework hw lab late lesson new "
    "notebook old part project report resubmission revised solution solutions submission updated version week "
    "work abgabe aufgabe blatt kopie losung ubung woche copie devoir exercice rendu semaine td tp"
)


@dataclass(frozen=True)
class OwnerMatch:
    """`owners` is empty if `reason` says why. `group` is set if they are the members of that group."""

    owners: Sequence[Student] = ()
    reason: str = ""
    group: str = ""
    note: str = ""
    has_candidates: bool = False  # The name identifies a student, though not conclusively.


def is_blind_name(name: str) -> bool:
    return bool(_BLIND_NAME.fullmatch(name))


def _normalize_group(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _describe(students: Iterable[Student]) -> str:
    return " and ".join(student.describe() for student in students)


def _match_unique(students: Sequence[Student], text: str) -> OwnerMatch:
    if len(students) == 1:
        return OwnerMatch(students)
    return OwnerMatch(
        reason=f"'{text}' matches {_describe(students) or 'no student or group on the roster'}",
        has_candidates=bool(students),
    )


class StudentIndex:
    def __init__(self, roster: Sequence[Student], assignment: str = "", titles: Iterable[str] = ()) -> None:
        """`titles` are the names of the assignment's notebooks, which file names may contain."""

        def build_index(get_keys: Callable[[Student], Iterable[str]]) -> dict[str, list[Student]]:
            index = defaultdict(list)
            for student in roster:
                for key in set(get_keys(student)) - {""}:
                    index[key].append(student)
            return dict(index)

        def get_scoped(values: dict[str, list[str]]) -> list[str]:
            return values.get(assignment) or values.get(ALL_ASSIGNMENTS, [])

        self._by_login = build_index(lambda s: s.get_keys("login"))
        self._by_email = build_index(
            lambda s: [key for email in s.get_keys("email") for key in (email, email.partition("@")[0])]
        )
        self._by_number = build_index(
            lambda s: s.get_keys("number") | {key.lstrip("0") for key in s.get_keys("login") if key.isdigit()}
        )
        self._by_name = build_index(Student.get_name_keys)
        self._by_name_word = build_index(Student.get_name_words)
        self._by_canvas_id = build_index(lambda s: s.get_keys("canvas_id"))
        self._by_participant_id = build_index(lambda s: get_scoped(s.participant_ids))
        self._by_anonymous_id = build_index(lambda s: get_scoped(s.anonymous_ids))
        spellings: dict[str, str] = {}  # "Red" and "red" in a typed roster are one group.
        self._members = build_index(
            lambda s: [
                spellings.setdefault(_normalize_group(name), name) for name in s.get_groups(assignment)
            ]
        )
        self._groups = defaultdict[str, list[str]](list)
        for group in sorted(self._members):
            self._groups[normalize_name(group)].append(group)
        self._titles = {tuple(split_name(title)) for title in (assignment, *titles)} - {()}
        self._title_words = set(_FILE_NAME_WORDS.split()).union(*self._titles)

    def find_by_login(self, text: str) -> list[Student]:
        return self._by_login.get(normalize_identifier("login", text), [])

    def find_by_identifier(self, text: str) -> list[Student]:
        """Look up an id or alias, then an email address or its local part, then a student number."""
        return (
            self.find_by_login(text)
            or self._by_email.get(normalize_identifier("login", text))
            or self._by_number.get(normalize_identifier("number", text), [])
        )

    def _find_by_name(self, text: str) -> list[Student]:
        return self._by_name.get(normalize_name(text), [])

    def _match_group(self, groups: Sequence[str], text: str) -> OwnerMatch:
        if len(groups) == 1:
            return OwnerMatch(self._members[groups[0]], group=groups[0])
        exact = [group for group in groups if _normalize_group(group) == _normalize_group(text)]
        return (
            self._match_group(exact, text)
            if exact
            else OwnerMatch(reason=f"'{text}' matches the groups {', '.join(groups)}")
        )

    def match_login(self, login: str) -> OwnerMatch:
        return _match_unique(self.find_by_identifier(login), login)

    def match_anonymous_id(self, anonymous_id: str) -> OwnerMatch:
        return _match_unique(self._by_anonymous_id.get(anonymous_id, []), anonymous_id)

    def has_canvas_id(self, user_id: str) -> bool:
        return normalize_identifier("canvas_id", user_id) in self._by_canvas_id

    def match_canvas_name(self, name: str, user_id: str) -> OwnerMatch:
        """`name` is the user's name, or that of a group which has the user as a member."""
        users = self._by_canvas_id.get(normalize_identifier("canvas_id", user_id), [])
        named, groups = self._find_by_name(name), self._groups.get(normalize_name(name), [])
        if len(users) > 1:
            return _match_unique(users, user_id)
        if not users:
            named = named or self.find_by_identifier(name)
            candidates = [student for student in named if not student.lms_id]
            if groups and not candidates:
                if any(not member.lms_id for group in groups for member in self._members[group]):
                    return self._match_group(groups, name)
                return OwnerMatch(reason=f"no member of the group {groups[0]} has the Canvas id {user_id}")
            if groups:
                return OwnerMatch(reason=f"'{name}' matches both a group and {_describe(candidates)}")
            if named and not candidates:
                return OwnerMatch(
                    reason=f"its name matches {_describe(named)}, but its Canvas id {user_id} does not"
                )
            return _match_unique(candidates, name)
        (user,) = users
        if user in named:
            return OwnerMatch(users)
        if own_groups := [group for group in groups if user in self._members[group]]:
            return self._match_group(own_groups, name)
        prefix = f"the Canvas id {user_id} is {user.describe()}"
        if groups:
            return OwnerMatch(reason=f"{prefix}, who is not in the group {groups[0]}")
        if named:
            return OwnerMatch(reason=f"{prefix}, but the name matches {_describe(named)}")
        if not user.name or user in self.find_by_identifier(name):
            return OwnerMatch(users)
        if _has_part_of_name(name, user):
            return OwnerMatch(
                users, note=f"{prefix}, and '{name}' is only part of that name or a variant of it"
            )
        return OwnerMatch(reason=f"{prefix}, but '{name}' is neither that name nor a group on the roster")

    def match_moodle_name(self, name: str, number: str) -> OwnerMatch:
        """`number` is a participant id after a student's name, but a group id after a group's name."""
        participants = self._by_participant_id.get(number, [])
        named, groups = self._find_by_name(name), self._groups.get(normalize_name(name), [])
        if agreeing := [student for student in participants if student in named]:
            return _match_unique(agreeing, name)
        if groups and named:
            return OwnerMatch(reason=f"'{name}' matches both a group and {_describe(named)}")
        if groups:
            return self._match_group(groups, name)
        if is_blind_name(name):
            return _match_unique(participants, f"{name}_{number}")
        # Before version 4.1, Moodle wrote a team's files once for each member, as GROUP-NAME.
        for hyphen in re.finditer("-", name) if not named else ():
            members = self._find_by_name(name[hyphen.end() :])
            if agreeing := [student for student in members if student in participants]:
                return _match_unique(agreeing, name)
            for group in self._groups.get(normalize_name(name[: hyphen.start()]), []):
                named = named + [student for student in members if student in self._members[group]]
        if participants and named:
            return OwnerMatch(
                reason=f"its name matches {_describe(named)}, but participant {number} is {_describe(participants)}"
            )
        return _match_unique(named, name)

    def match_label(self, label: str) -> OwnerMatch:
        """`label` is a directory's or file's name, which starts with an identifier or a full name."""
        label = unicodedata.normalize("NFC", label)
        tokens = list(_TOKEN.finditer(label))
        if students := self.find_by_identifier(label):
            return _match_unique(students, label)
        if groups := self._groups.get(normalize_name(label)) if normalize_name(label) else None:
            if named := self._find_by_name(label):
                return OwnerMatch(reason=f"'{label}' matches both a group and {_describe(named)}")
            return self._match_group(groups, label)
        words = tuple(split_name(label))
        starts_with_title = any(words[: len(title)] == title for title in self._titles)
        end, students = next(self._find_spans(label, tokens, 0), (0, []))
        if len(students) != 1 or (starts_with_title and end < len(tokens)):
            return _match_unique(students if len(students) > 1 else [], label)
        (student,) = students
        for start in range(1, len(tokens)):
            for other_end, others in self._find_spans(label, tokens, start):
                text = label[tokens[start].start() : tokens[other_end - 1].end()]
                is_explained = set(split_name(text)) <= self._title_words | student.get_name_words()
                is_short_number = text.isdigit() and len(text) < _MIN_NUMBER_LENGTH
                if other_end > end and student not in others and not is_explained and not is_short_number:
                    return OwnerMatch(
                        reason=f"it names both {student.describe()} and {_describe(others)}",
                        has_candidates=True,
                    )
        while end < len(tokens) and normalize_name(tokens[end][0]) in student.get_name_words():
            end += 1
        if end < len(tokens) and self._may_continue_name(label, tokens, end, student):
            return OwnerMatch(
                reason=f"it starts with an identifier of {student.describe()}, but "
                f"'{label[: tokens[end].end()]}' may be another person's name",
                has_candidates=True,
            )
        return OwnerMatch(students)

    def _find_spans(
        self, label: str, tokens: Sequence[re.Match[str]], start: int
    ) -> Iterator[tuple[int, list[Student]]]:
        """Yield the end index and the students of each run of `tokens` from `start` that names any, longest first."""
        for end in range(min(len(tokens), start + _MAX_SPAN_TOKENS), start, -1):
            text = label[tokens[start].start() : tokens[end - 1].end()]
            is_short_number = text.isdigit() and len(text) < _MIN_NUMBER_LENGTH
            identified = self.find_by_login(text) if is_short_number else self.find_by_identifier(text)
            named = self._find_by_name(text)
            if students := identified + [student for student in named if student not in identified]:
                yield end, students

    def _may_continue_name(
        self, label: str, tokens: Sequence[re.Match[str]], end: int, student: Student
    ) -> bool:
        """Whether `tokens[end]` may be a surname, as in `Lee Chen` where `lee` is the id of Jordan Lee."""
        prefix, next_word = label[: tokens[end - 1].end()], normalize_name(tokens[end][0])
        separator = label[tokens[end - 1].end() : tokens[end].start()]
        stem = re.sub(r"\d.*", "", next_word)
        if re.search(r"[\d@]", prefix) or not stem or stem in self._title_words | student.get_name_words():
            return False
        if " - " in separator or "(" in separator or (" " in prefix and separator == "_"):
            return False
        if stem in self._by_name_word:
            return True
        is_plain_login = end == 1 and prefix.islower() and normalize_name(prefix) not in self._by_name_word
        return stem == next_word and not (is_plain_login and student.name)


def _has_part_of_name(text: str, student: Student) -> bool:
    """Whether `text` starts or ends with a word of the name. Some Canvas versions delete non-ASCII letters."""
    key = normalize_name(text)
    ascii_name = student.name.encode("ascii", "ignore").decode()
    words = student.get_name_words().union(split_name(ascii_name))
    if not key:
        return not split_name(ascii_name)
    return any(
        key.startswith(word) or key.endswith(word) for word in words if len(word) > 1 or not word.isascii()
    )
