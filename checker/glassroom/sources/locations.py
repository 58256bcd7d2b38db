"""Find the line of user code for a JavaScript stack, or for an offset in GLSL that the code assembled."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from ..common.files import normalize_newlines
from .file_set import FileLine, SourceFileSet
from .text_search import extract_query, normalize_text

SCRIPT_URL = "glassroom-script.js"
# runtime/recorder/stacks.js writes these two markers.
ASYNC_STACK_SEPARATOR = "\nstarted by\n"
_QUOTE_SCHEME = "glassroom-quote:"
_STACK_FRAME = re.compile(r"(?:^ +at (?:.*? \(|async )?|^[^\s@]*@)([^\s@]\S*?):(\d+):(\d+)\)?$", re.MULTILINE)
_WORD = re.compile(r"\w+|[^\s\"'`+,\\]")
_SCORE_THRESHOLD, _LIBRARY_SCORE_THRESHOLD = 8, 24  # Numbers of matching characters.


@dataclass(frozen=True)
class SourceLocation:
    file: str
    line: int | None = None
    source: str = ""  # The whole file.
    library: str | None = None  # `file:line` of the call itself, where that is inside a library.

    def get_excerpt(self, line: int) -> str:
        return "".join(self.source.split("\n", line)[line - 1 : line]).strip()[:200]


class Sources(SourceFileSet):
    """A program's files, with lookup of source locations."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._search_cache: dict[tuple[bytes, bytes, bytes], tuple[int, list[FileLine]]] = {}

    def _resolve_frames(self, stack: str) -> Iterator[FileLine]:
        frames = _STACK_FRAME.findall(stack)
        for url, line, column in frames:
            # Code that ran from a blob. The URL quotes the text around the call.
            if url.startswith(_QUOTE_SCHEME):
                before, _, after = map(unquote, url.removeprefix(_QUOTE_SCHEME).partition("|"))
                score, lines = self._search_text(before + after, len(before))
                stack_urls = {url for url, _, _ in frames}
                if score > _SCORE_THRESHOLD:
                    yield max(lines, key=lambda line: line.file.url in stack_urls)
            elif file := self.get_file(url):
                yield self.resolve_position(file, int(line), int(column))

    def _search_text(self, text: str, start: int) -> tuple[int, list[FileLine]]:
        """Return the best score for the context of `text[start]`, and the lines with that score."""
        if not (word := _WORD.search(text, start)):
            return 0, []
        if (query := extract_query(text, *word.span())) not in self._search_cache:
            results = [(file, *file.search_index.find_best_matches(*query)) for file in self.get_all_files()]
            max_score = max((score for _, score, _ in results), default=0)
            matches = [(file, offsets) for file, score, offsets in results if score == max_score]
            # A source map may map only the start of a long string, so prefer originals to their bundle.
            matches = [(file, offsets) for file, offsets in matches if not file.url] or matches
            lines = [
                self.resolve_offset(file, offset) for file, offsets in matches for offset in offsets[:50]
            ]
            self._search_cache[query] = max_score, lines
        return self._search_cache[query]

    def _find_reference(self, frames: list[FileLine]) -> FileLine | None:
        """Return the line of user code that names a file of `frames`, such as a script tag."""
        user_files = self.get_user_files()
        for name in dict.fromkeys(re.split(r"[/\\]", frame.file.name)[-1] for frame in reversed(frames)):
            for file in user_files:
                if name and (offset := file.text.find(name)) >= 0:
                    return self.resolve_offset(file, offset)
        return None

    def _locate_frames(self, frames: list[FileLine]) -> SourceLocation:
        if not frames:
            return SourceLocation(self.name)
        top_frame = frames[0]
        library = f"{top_frame.file.name}:{top_frame.number}" if top_frame.file.is_library else None
        user_frame = next(
            (frame for frame in frames if not frame.file.is_library), None
        ) or self._find_reference(frames)
        if user_frame is None:
            return SourceLocation(self.name, library=library)
        file, line = user_frame
        return SourceLocation(
            file.name, min(line, file.line_count) if file.text else line, file.text, library
        )

    def locate_stack(self, stack: str) -> SourceLocation:
        return self._locate_frames(list(self._resolve_frames(stack)))

    def find_caller_line(self, stack: str) -> int | None:
        """Return the line of the second stack frame, if it is in the same file as the first."""
        frames = list(self._resolve_frames(stack.partition(ASYNC_STACK_SEPARATOR)[0]))[:2]
        return frames[1].number if len(frames) == 2 and frames[0].file is frames[1].file else None

    def locate_glsl(self, source: str, offset: int, stack: str) -> SourceLocation:
        """Return the best match for the context of `source[offset]`, else the compiling call in `stack`."""
        frames = list(self._resolve_frames(stack))
        score, lines = self._search_text(source, offset)
        threshold = _SCORE_THRESHOLD
        if frames and frames[0].file.is_library:  # A library's GLSL may be generated or unreadable.
            normalized_line = normalize_text(source[source.rfind("\n", 0, offset) + 1 :].partition("\n")[0])
            threshold = max(_SCORE_THRESHOLD, min(len(normalized_line) - 1, _LIBRARY_SCORE_THRESHOLD))

        def get_rank(line: FileLine) -> tuple[bool, int]:
            distances = (abs(line.number - frame.number) for frame in frames if frame.file is line.file)
            return line.file.is_library, min(distances, default=10**9)

        return self._locate_frames([min(lines, key=get_rank), *frames] if score > threshold else frames)


class ScriptSource(Sources):
    def __init__(self, name: str, code: str) -> None:
        super().__init__(name)
        self.code = code

    def get_file_name(self, url: str) -> str | None:
        return self.name if url == SCRIPT_URL else None

    def read_bytes(self, url: str) -> bytes:
        return self.code.encode()

    def _decode(self, data: bytes) -> str:
        return normalize_newlines(data.decode("utf-8-sig"))

    def get_urls(self) -> Iterable[str]:
        return [SCRIPT_URL]
