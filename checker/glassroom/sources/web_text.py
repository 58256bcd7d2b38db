"""Decode a page or script: by its byte order mark, else as UTF-8, else as the page declares, else as Windows-1252."""

import logging

lazy from bs4.dammit import EncodingDetector, UnicodeDammit

from ..common.files import normalize_newlines

# Browsers read the first two labels as Windows-1252, and ignore a <meta> element that declares UTF-16.
_IGNORED_LABELS = ["iso-8859-1", "latin1", "utf-16"]
# Its only warning reports replaced characters. With latin-1 as the last resort, only an empty file causes it.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def find_declared_encoding(page: bytes) -> str | None:
    return EncodingDetector.find_declared_encoding(page, is_html=True)


def _decode(data: bytes, page_encoding: str | None) -> UnicodeDammit:
    # latin-1 accepts the five bytes that Python's Windows-1252 rejects, so no statistical guess is ever made.
    encodings = ["utf-8", page_encoding or "utf-8", "windows-1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings, exclude_encodings=_IGNORED_LABELS)


def decode_web_text(data: bytes, page_encoding: str | None = None) -> str:
    """Return the text with LF line endings. `page_encoding` is the page's `find_declared_encoding`."""
    return normalize_newlines(_decode(data, page_encoding).unicode_markup or "")


def transcode_to_utf8(data: bytes, page_encoding: str | None) -> bytes:
    """UTF-8 `data` is returned unchanged, with any byte order mark, so that its `integrity` hash matches."""
    decoded = _decode(data, page_encoding)
    return data if decoded.original_encoding == "utf-8" else (decoded.unicode_markup or "").encode()
