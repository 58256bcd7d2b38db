"""Saved recordings: everything needed to repeat a check without a browser."""

from .reading import ArchiveReader, is_archive
from .writing import ArchiveWriter

__all__ = ["ArchiveReader", "ArchiveWriter", "is_archive"]
