"""User actions that the checker performs on a page during a run."""

import msgspec

from ..common.errors import GlassroomError

MAX_ACTION_FRAME, MAX_WINDOW_SIZE = 10_000, 8192


def _validate_range(name: str, value: object, max_value: int) -> None:
    if type(value) is not int or not 1 <= value <= max_value:
        raise GlassroomError(f"An action's {name} must be an integer from 1 to {max_value}, not {value!r}.")


class Click(msgspec.Struct, frozen=True, tag="click"):
    """Click the first element that matches a CSS selector, before frame `frame`."""

    selector: str
    frame: int = 1

    def __post_init__(self) -> None:
        _validate_range("frame", self.frame, MAX_ACTION_FRAME)


class Resize(msgspec.Struct, frozen=True, tag="resize"):
    """Resize the window to `width` by `height` CSS pixels, before frame `frame`."""

    width: int
    height: int
    frame: int = 1

    def __post_init__(self) -> None:
        _validate_range("width", self.width, MAX_WINDOW_SIZE)
        _validate_range("height", self.height, MAX_WINDOW_SIZE)
        _validate_range("frame", self.frame, MAX_ACTION_FRAME)


Action = Click | Resize
