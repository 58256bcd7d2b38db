import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from glassroom.browser.page_server import serve_directory
from glassroom.devices import DEFAULT_DEVICE_NAMES, resolve_devices

from .timing import ResultRow, time_alternately, time_command

PAGES_DIRECTORY = Path(__file__).with_name("pages")
LARGE_WORKLOAD, LARGE_ARGUMENTS = "`check`: 8000 calls a frame, 100 frames, 1 device", (100, ["desktop"])
# Without the setting it stops checking after 1000 draws, and restores the native methods.
LINT_SCRIPTS = """<script src="node_modules/webgl-lint/webgl-lint.js"
  data-gman-debug-helper='{"maxDrawCalls": 0}'></script>
<script>
const runLinted = globalThis.runFrames;
globalThis.runFrames = async (count) => {
  await runLinted(count);
  if (String(gl.drawArrays).includes("[native code]")) throw new Error("webgl-lint stopped early.");
};
</script>"""


def write_sprites_page(directory: Path, sprite_count: int) -> Path:
    """Each sprite takes four calls."""
    page = directory / f"sprites-{sprite_count}.html"
    text = (PAGES_DIRECTORY / "sprites.html").read_text()
    page.write_text(text.replace("SPRITES", str(sprite_count)))
    return page


def build_check_arguments(
    page: Path, frame_count: int = 10, devices: Sequence[str] = DEFAULT_DEVICE_NAMES
) -> list[str | Path]:
    return [
        "-m",
        "glassroom",
        "check",
        page,
        "--frames",
        str(frame_count),
        *(f"--device={name}" for name in devices),
    ]


def build_baseline_arguments(
    url: str, frame_count: int = 10, devices: Sequence[str] = DEFAULT_DEVICE_NAMES
) -> list[str | Path]:
    return [
        "-m",
        "bench.baseline_page",
        url,
        str(frame_count),
        *(str(device.pixel_ratio) for device in resolve_devices(devices)),
    ]


@contextmanager
def serve_pages(directory: Path) -> Iterator[str]:
    """Yields the URL of the pages, with the packages from npm beside them."""
    shutil.copytree(PAGES_DIRECTORY, directory, dirs_exist_ok=True)
    (directory / "node_modules").symlink_to((PAGES_DIRECTORY.parents[1] / "node_modules").resolve(), True)
    with serve_directory(directory) as (url, _):
        yield url


def measure(directory: Path) -> Iterator[ResultRow]:
    with serve_pages(directory) as url:
        for workload, page in (
            ("40 calls a frame", write_sprites_page(directory, 10)),
            ("a three.js scene", directory / "three.html"),
            ("a Babylon.js scene", directory / "babylon.html"),
        ):
            seconds, baseline_seconds = time_alternately(
                build_check_arguments(page), build_baseline_arguments(url + page.name)
            )
            yield ResultRow(f"`check`: {workload}, 4 devices", seconds, "4 bare runs", baseline_seconds, 2)
        page = write_sprites_page(directory, 2000)
        seconds, baseline_seconds = time_alternately(
            build_check_arguments(page, *LARGE_ARGUMENTS),
            build_baseline_arguments(url + page.name, *LARGE_ARGUMENTS),
        )
        yield ResultRow(LARGE_WORKLOAD, seconds, "1 bare run", baseline_seconds, 2)


def measure_against_lint(directory: Path) -> Iterator[ResultRow]:
    with serve_pages(directory) as url:
        page, linted_page = write_sprites_page(directory, 2000), directory / "linted.html"
        linted_page.write_text(page.read_text().replace("<canvas", LINT_SCRIPTS + "<canvas"))
        baseline_seconds = time_command(
            *build_baseline_arguments(url + linted_page.name, *LARGE_ARGUMENTS), repeats=1
        )
        yield ResultRow(
            LARGE_WORKLOAD,
            time_command(*build_check_arguments(page, *LARGE_ARGUMENTS)),
            "webgl-lint",
            baseline_seconds,
            0.02,
        )
