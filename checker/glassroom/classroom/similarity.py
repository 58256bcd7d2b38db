"""Find answers that match each other or a published answer, whatever their comments, layout and names."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

import msgspec

from ..course.course import Exercise, load_builtin_course
from ..course.variants import FLOAT_LITERAL, remove_tint

MIN_SIMILARITY = 0.85  # The Jaccard index of two answers' changes to the starter.
MIN_STARTER_SIMILARITY = 0.6  # That of a derived exercise's starter and its source's.
MIN_DISTINCTIVE_NGRAMS = 30  # Students arrive at a smaller change independently.
_NGRAM_LENGTH = 5
_PROBE_COUNT = 4
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TOKEN = re.compile(r"(?P<name>(?<![\w$])[A-Za-z_$][\w$]*)|\.[A-Za-z_]\w*|[\d.]+|[^\s;]")
_KEYWORD = re.compile(r"(high|medium|low)p|precision|float|u?int|[biu]?vec[234]|mat[234]|if|else|for|while")


class AnswerMatch(msgspec.Struct):
    """`published` names the published answer that they also match. A `short` change is no sign of copying."""

    exercise: str
    students: list[str]
    published: str | None
    identical: bool
    short: bool


@dataclass
class _Group:
    """`is_unadapted`: the answers have the source exercise's numbers where the variant has others."""

    changed_ngrams: frozenset[int]
    is_unadapted: bool
    published: str | None = None
    answers: dict[str, str] = field(default_factory=dict)


def _hash_ngrams(code: str, masked_numbers: Set[str] = frozenset()) -> frozenset[int]:
    """Identifiers and `masked_numbers` become one token. Properties and keywords cannot be renamed, so stay."""
    tokens = [
        "_"
        if token[0] in masked_numbers or (token["name"] and not _KEYWORD.fullmatch(token[0]))
        else token[0]
        for token in _TOKEN.finditer(_COMMENT.sub(" ", code))
    ]
    ngrams = (" ".join(tokens[index : index + _NGRAM_LENGTH]) for index in range(len(tokens)))
    return frozenset(zlib.crc32(ngram.encode()) for ngram in ngrams)


def _compute_similarity(left: Set[int], right: Set[int]) -> float:
    return len(left & right) / len(left | right) if left or right else 1


def _select_probes(ngrams: Set[int]) -> list[int]:
    return sorted(ngrams)[:_PROBE_COUNT] or [-1]


def _find_source_exercise(exercise: Exercise) -> Exercise | None:
    """The built-in exercise that `exercise` is, or was derived from. A variant keeps no record of it."""
    course, starter_ngrams = load_builtin_course(), _hash_ngrams(exercise.starter)
    similarities = {
        candidate: _compute_similarity(starter_ngrams, _hash_ngrams(candidate.starter))
        for candidate in map(
            course.load_exercise, [exercise.id] if exercise.id in course.exercise_ids else course.exercise_ids
        )
    }
    source = max(similarities, key=similarities.__getitem__)
    return source if source.id == exercise.id or similarities[source] >= MIN_STARTER_SIMILARITY else None


class _GroupIndex:
    """Compares an answer only with the groups that share one of its lowest hashes."""

    def __init__(self, starter: str, source_starter: str) -> None:
        self.groups: list[_Group] = []
        self._groups_by_hash: defaultdict[int, list[_Group]] = defaultdict(list)
        self._varied_numbers = {*FLOAT_LITERAL.findall(remove_tint(starter))} ^ {
            *FLOAT_LITERAL.findall(source_starter)
        }
        self._starter_ngrams = self._normalize(starter) | self._normalize(source_starter)
        own_ngrams, source_ngrams = _hash_ngrams(starter), _hash_ngrams(source_starter)
        self._own_only, self._source_only = own_ngrams - source_ngrams, source_ngrams - own_ngrams

    def _normalize(self, code: str) -> frozenset[int]:
        """The n-grams of `code`, without what distinguishes the variant from its source."""
        return _hash_ngrams(remove_tint(code), self._varied_numbers)

    def _find_similar_groups(self, changed_ngrams: frozenset[int]) -> Iterator[_Group]:
        for probe in _select_probes(changed_ngrams):
            for group in self._groups_by_hash[probe]:
                if _compute_similarity(changed_ngrams, group.changed_ngrams) >= MIN_SIMILARITY:
                    yield group

    def add_answer(self, student: str, code: str) -> None:
        ngrams, changed_ngrams = _hash_ngrams(code), self._normalize(code) - self._starter_ngrams
        is_unadapted = len(ngrams & self._source_only) > len(ngrams & self._own_only)
        similar_groups = self._find_similar_groups(changed_ngrams)
        if not (group := next((g for g in similar_groups if g.is_unadapted == is_unadapted), None)):
            self.groups.append(group := _Group(changed_ngrams, is_unadapted))
            for probe in _select_probes(changed_ngrams):
                self._groups_by_hash[probe].append(group)
        group.answers[student] = code

    def label_published(self, label: str, code: str) -> None:
        for group in self._find_similar_groups(self._normalize(code) - self._starter_ngrams):
            group.published = group.published or label


def find_matches(exercise: Exercise, answers_by_student: Mapping[str, str]) -> list[AnswerMatch]:
    """For a variant or a copy of a built-in exercise, the published answers are those of its source."""
    source = _find_source_exercise(exercise)
    index = _GroupIndex(exercise.starter, (source or exercise).starter)
    for student, code in answers_by_student.items():
        index.add_answer(student, code)
    for name, code in (source.read_published_answers() if source else {}).items():
        index.label_published(f"the published {name}", code)
    matches = [
        AnswerMatch(
            exercise.id,
            [*group.answers],
            group.published,
            identical=len({tuple(code.split()) for code in group.answers.values()}) == 1,
            short=len(group.changed_ngrams) < MIN_DISTINCTIVE_NGRAMS and not group.is_unadapted,
        )
        for group in index.groups
        if group.published or len(group.answers) > 1
    ]
    return sorted(matches, key=lambda match: (match.short, -len(match.students)))
