"""A program's files, as they were when it was recorded."""

from collections.abc import Callable, Iterable

from ..sources.locations import Sources
from .format import SavedFile, SavedProgram


def _encode_text(text: str) -> bytes:
    """The byte order mark overrides any other encoding that the page declares."""
    return text.encode("utf-8-sig", "replace")


class _AccessTrackingSources(Sources):
    """Records the URL of each file that is accessed."""

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources.name)
        self.sources = sources
        self.accessed_urls: set[str] = set()

    def get_file_name(self, url: str) -> str | None:
        self.accessed_urls.add(url)
        return self.sources.get_file_name(url)

    def read_bytes(self, url: str) -> bytes:
        self.accessed_urls.add(url)
        return _encode_text(self.sources.get_text(url))

    def get_urls(self) -> Iterable[str]:
        return self.sources.get_urls()


def snapshot_sources(
    sources: Sources, stacks: Iterable[str], write_blob: Callable[[bytes], str]
) -> tuple[dict[str, SavedFile], list[str]]:
    """Save every file needed to locate `stacks`. Return those files by URL, and the URLs that the program loaded."""
    tracker, loaded_urls = _AccessTrackingSources(sources), list(sources.get_urls())
    for stack in stacks:
        tracker.locate_stack(stack)
    tracker.get_all_files()  # Locating GLSL searches every file.
    urls = sorted({*loaded_urls, *tracker.accessed_urls})
    texts = {url: sources.get_text(url) if sources.get_file_name(url) else "" for url in urls}
    return {
        url: SavedFile(sources.get_file_name(url), write_blob(_encode_text(texts[url]))) for url in urls
    }, loaded_urls


class SavedSources(Sources):
    """Reads nothing from the disk or the network."""

    def __init__(self, saved: SavedProgram, read_blob: Callable[[str], bytes]) -> None:
        super().__init__(saved.name)
        self._saved = saved
        self._data = {url: read_blob(file.blob_name) for url, file in saved.files.items()}

    def get_file_name(self, url: str) -> str | None:
        return self._saved.files[url].name if url in self._saved.files else None

    def read_bytes(self, url: str) -> bytes:
        return self._data.get(url, b"")

    def _decode(self, data: bytes) -> str:
        return data.decode("utf-8-sig")

    def get_urls(self) -> Iterable[str]:
        return self._saved.loaded_urls
