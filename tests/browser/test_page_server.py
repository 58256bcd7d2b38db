"""Which files of a page's directory are served."""

import urllib.error
import urllib.request

from glassroom.browser.page_server import serve_directory
from glassroom.sources.site import Site
from tests.support.sites import write_files


def test_symlinks_are_served_only_within_the_site_and_packages(tmp_path):
    store = "node_modules/.pnpm/e@1/node_modules/e"
    write_files(
        tmp_path,
        dict.fromkeys(["private/key.txt", "site/.env", "site/a.txt", f"{store}/i.js", f"{store}/.npmrc"], ""),
    )
    links = {"key.txt": "private/key.txt", "env.txt": "site/.env", "b.txt": "site/a.txt", "e": store}
    for name, target in {**links, "node_modules": "private", "loop": "site/loop"}.items():
        (tmp_path / "site" / name).symlink_to(tmp_path / target)
    url_paths = [
        *links,
        "e/i.js",
        "e/.npmrc",
        "node_modules/key.txt",
        "loop",
        "%00",
        "e/../../private/key.txt",
    ]
    assert [url_path for url_path in url_paths if Site(tmp_path / "site").find_file(url_path)] == [
        "b.txt",
        "e/i.js",
    ]


def test_ranges_and_index_pages_are_served(tmp_path):
    write_files(tmp_path, {"a.webm": "0123456789", "sub/index.html": "page"})
    with serve_directory(tmp_path) as (url, _):
        with urllib.request.urlopen(
            urllib.request.Request(url + "a.webm", headers={"Range": "bytes=7-"})
        ) as response:
            assert (response.status, response.headers["Content-Range"], response.read()) == (
                206,
                "bytes 7-9/10",
                b"789",
            )
        with urllib.request.urlopen(url + "sub/?v=2") as page:
            assert page.read() == b"page"
