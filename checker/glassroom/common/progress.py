"""A progress bar on standard error. It is shown only on a terminal, and is erased when it closes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

lazy from tqdm import tqdm

from .text import strip_control_characters

type ProgressCallback = Callable[[str], None]  # Called with the name of each item as it starts.


class ProgressBar:
    """A `ProgressCallback` that draws a bar. Until `set_total` is called, it shows only a count."""

    def __init__(self, unit: str) -> None:
        self._bar = tqdm(unit=f" {unit}", leave=False, dynamic_ncols=True, miniters=0)
        self._name: str | None = None

    def __call__(self, name: str) -> None:
        self._bar.update(self._name is not None)
        self._name = strip_control_characters(name)[-40:]
        self._bar.set_postfix_str(self._name)

    def set_total(self, total: int) -> None:
        self._bar.total = total

    def set_detail(self, detail: str) -> None:
        """Show `detail` after the name of the current item."""
        self._bar.set_postfix_str(f"{self._name}: {strip_control_characters(detail)}")

    def close(self) -> None:
        self._bar.close()


@contextmanager
def show_progress(unit: str) -> Iterator[ProgressCallback]:
    if sys.stderr and sys.stderr.isatty():
        with closing(ProgressBar(unit)) as bar:
            yield bar
    else:
        yield lambda _: None


def set_progress_total(progress: ProgressCallback, total: int) -> None:
    """Set the item count if `progress` is a `ProgressBar`, and otherwise do nothing."""
    if isinstance(progress, ProgressBar):
        progress.set_total(total)
