"""The files of a page, in a directory that Glassroom serves or on the web."""

import os.path
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import urlopen

from ..common.files import MAX_FILE_BYTES, get_absolute_path, read_bytes
from ..common.text import replace_surrogates
from ..findings import is_url
from .locations import Sources
from .site import Site


class DirectorySources(Sources):
    """A page can name any URL in a stack or a source map, so only what the site would serve is read."""

    def __init__(self, page: Path, base_url: str, site: Site) -> None:
        super().__init__(str(page))
        self.page, self.base_url, self.site = page, base_url, site

    def _find_path(self, url: str) -> Path | None:
        return self.site.find_file(urlsplit(url).path) if url.startswith(self.base_url) else None

    def get_file_name(self, url: str) -> str | None:
        if (path := self._find_path(url)) is None:
            return None
        page = get_absolute_path(self.page)
        if path == page:
            return self.name
        return replace_surrogates(os.path.normpath(self.page.parent / os.path.relpath(path, page.parent)))

    def read_bytes(self, url: str) -> bytes:
        path = self._find_path(url)
        return read_bytes(path) if path else b""

    def get_urls(self) -> Iterable[str]:
        paths = dict.fromkeys([get_absolute_path(self.page), *self.site])
        return [self.base_url + self.site.get_url_path(path) for path in paths]


class WebSources(Sources):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._urls: dict[str, None] = {}

    def add_urls(self, urls: Iterable[str]) -> None:
        self._urls |= dict.fromkeys(url.partition("#")[0] for url in urls)

    def get_file_name(self, url: str) -> str | None:
        return url if is_url(url) else None

    def read_bytes(self, url: str) -> bytes:
        """Only files from the page's own origin are fetched again."""
        if urlsplit(url)[:2] != urlsplit(self._page)[:2]:
            return b""
        with urlopen(quote(url, safe="%/:?#[]@!$&'()*+,;="), timeout=10) as response:
            return bytes(response.read(MAX_FILE_BYTES))

    def get_urls(self) -> Iterable[str]:
        return list(self._urls) or [self.name]
