"""The files that a program loaded, and the original sources that their source maps name."""

import logging
import os.path
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin
from urllib.request import url2pathname, urlopen

from ..common.errors import GlassroomError
from ..common.files import normalize_newlines
from ..common.text import replace_surrogates
from ..findings import is_url
from .libraries import is_library, is_minified
from .sourcemaps import OriginalSource, SourceMap, find_source_map_url, parse_source_map
from .text_search import SearchIndex
from .web_text import decode_web_text, find_declared_encoding

_LOGGER = logging.getLogger(__name__)
_BUNDLER_PREFIX = re.compile(r"[a-z-]+://[^/]*/(?:\./)?")  # As in webpack://app/./src/main.js
_NON_SOURCE_SUFFIX = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|ktx2?|basis|hdr|glb|bin|wasm|mp4|webm|ogg|mp3|map)$"
)


@dataclass(eq=False)
class SourceFile:
    """A file that the browser loaded from `url`, or an original source of one, which has no `url`."""

    name: str
    text: str
    is_library: bool
    url: str = ""
    map: SourceMap | None = None
    map_link: str = ""  # Empty if the map is inline.

    @cached_property
    def search_index(self) -> SearchIndex:
        return SearchIndex(self.text)

    @cached_property
    def line_count(self) -> int:
        return self.text.count("\n") + 1


class FileLine(NamedTuple):
    file: SourceFile
    number: int


class SourceFileSet(ABC):
    """The files of one program, by their URL in the browser."""

    def __init__(self, name: str) -> None:
        self.name = replace_surrogates(name)
        self._texts: dict[str, str] = {}
        self._files: dict[str | OriginalSource, SourceFile] = {}

    @abstractmethod
    def get_file_name(self, url: str) -> str | None:
        """Return the display name for `url`, or None if it is not a file of the program."""

    @abstractmethod
    def read_bytes(self, url: str) -> bytes: ...

    @abstractmethod
    def get_urls(self) -> Iterable[str]:
        """Return the URLs that the program loaded, the page first."""

    def add_urls(self, urls: Iterable[str]) -> None:  # noqa: B027
        """Register the `urls` that a run loaded, the page first. Most subclasses already know them."""

    def get_text(self, url: str) -> str:
        if url not in self._texts:
            self._texts[url] = ""
            try:
                self._texts[url] = self._decode(self.read_bytes(url))
            except (OSError, ValueError, HTTPException, GlassroomError) as error:
                # A finding is still valid without its excerpt.
                _LOGGER.debug("Cannot read the source %s: %s", url, error)
        return self._texts[url]

    def _decode(self, data: bytes) -> str:
        text = decode_web_text(data, self._page_encoding)
        return "" if "\0" in text[:1024] else text  # A binary file.

    @cached_property
    def _page(self) -> str:
        return next(iter(self.get_urls()), "")

    @cached_property
    def _page_name(self) -> str:
        return self.get_file_name(self._page) or self.name

    @cached_property
    def _page_encoding(self) -> str | None:
        return find_declared_encoding(self.read_bytes(self._page))

    def get_file(self, url: str) -> SourceFile | None:
        """Return None for code that is not the program's, such as the recorder."""
        if url not in self._files and (file := self._load_file(url)):
            self._files[url] = file
        return self._files.get(url)

    def _load_file(self, url: str) -> SourceFile | None:
        name = self.get_file_name(url) or (url if is_url(url) and is_url(self._page) else None)
        if name is None:
            return None
        if url.split("/")[:3] != self._page.split("/")[:3]:  # From another origin.
            return SourceFile(name, "", True, url)
        text = self.get_text(url)
        if url == self._page:
            return SourceFile(name, text, False, url)
        if is_library(name, self._page_name, text):
            return SourceFile(name, text, True, url)
        if (map_url := find_source_map_url(text)) and (source_map := self._read_source_map(url, map_url)):
            return SourceFile(
                name, text, False, url, source_map, "" if map_url.startswith("data:") else map_url
            )
        return SourceFile(name, text, not text.lstrip().startswith("<") and is_minified(name, text), url)

    def _read_source_map(self, url: str, map_url: str) -> SourceMap | None:
        try:
            if not map_url.startswith("data:"):
                return parse_source_map(self.get_text(urljoin(url, map_url)))
            with urlopen(map_url) as response:
                return parse_source_map(decode_web_text(response.read()))
        except (OSError, ValueError) as error:
            _LOGGER.debug("Cannot read the source map of %s: %s", url, error)
            return None

    def _resolve_original_path(self, bundle: SourceFile, path: str) -> tuple[str, str]:
        """Return the display name of the original source at `path`, and the URL that may serve it."""
        if is_url(path):
            return path, path
        if path.startswith("file://"):
            return url2pathname(re.sub("^file://[^/]*", "", path)), ""
        if prefix := _BUNDLER_PREFIX.match(path):
            return path[prefix.end() :].partition("?")[0], ""
        map_url = urljoin(bundle.url, bundle.map_link)
        if is_url(bundle.name):
            url = urljoin(map_url, path)
            return url, url
        url = urljoin(map_url, quote(unquote(path)))
        # An absolute path is relative to the site's root.
        if "/" in (path[:1], bundle.map_link[:1]) and (served_name := self.get_file_name(url)):
            return served_name, url
        # Resolve it as a file path, since it may be outside the served root.
        directory = Path(bundle.name).parent / Path(unquote(bundle.map_link)).parent
        return os.path.normpath(directory / unquote(path)), url

    def _load_original(self, bundle: SourceFile, original: OriginalSource) -> SourceFile:
        if original not in self._files:
            name, url = self._resolve_original_path(bundle, original.path)
            if original.text is not None:
                text = normalize_newlines(original.text.removeprefix("\ufeff"))
            else:
                text = self.get_text(url) if url and self.get_file_name(url) == name else ""
            is_third_party = original.ignored or name.startswith("webpack/")
            library = is_third_party or is_library(name, self._page_name, text) or is_minified(name, text)
            self._files[original] = SourceFile(name, text, library)
        return self._files[original]

    def resolve_position(self, file: SourceFile, line: int, column: int) -> FileLine:
        """Apply the file's source map, if it covers the position. `line` and `column` are 1-based."""
        if file.map and (position := file.map.find_original_position(line - 1, column - 1)):
            return FileLine(self._load_original(file, position.original), position.line)
        return FileLine(file, line)

    def resolve_offset(self, file: SourceFile, offset: int) -> FileLine:
        start = file.text.rfind("\n", 0, offset) + 1
        column = len(file.text[start:offset].encode("utf-16-le", "replace")) // 2 if file.map else 0
        return self.resolve_position(file, file.text.count("\n", 0, start) + 1, column + 1)

    def get_all_files(self) -> list[SourceFile]:
        """Return every file that has text, with the user's original sources before the bundles."""
        for url in list(self.get_urls()):
            if not _NON_SOURCE_SUFFIX.search(url):
                self.get_file(url)
        loaded_files = [file for file in self._files.values() if file.url and file.text]
        original_files = [
            self._load_original(bundle, original)
            for bundle in loaded_files
            if bundle.map
            for original in bundle.map.originals
        ]
        return [file for file in original_files if not file.is_library] + loaded_files

    def get_user_files(self) -> list[SourceFile]:
        return [file for file in self.get_all_files() if not file.is_library and not file.map]
