"""Factories for a page's source files and stack traces."""

import os

from glassroom.sources.pages import DirectorySources
from glassroom.sources.site import Site

BASE_URL = "http://127.0.0.1:1/"
MINIFIED = "function a(b){return b+1};" * 100


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def create_sources(directory, files, page="index.html"):
    write_files(directory, {page: "", **files})
    site = Site(directory, directory / page)
    site.served = dict.fromkeys(directory / name for name in files)
    return DirectorySources(directory / page, BASE_URL, site)


def format_stack(*locations):
    return "Error" + "".join(
        f"\n    at f ({location if '://' in location else BASE_URL + location})" for location in locations
    )


def format_location(location, directory):
    return f"{location.file}:{location.line} {location.library}".replace(f"{directory}{os.sep}", "").replace(
        os.sep, "/"
    )
