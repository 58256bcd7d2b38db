"""The files that Glassroom stores in a class's directory, beside nbgrader's own."""

from pathlib import Path

import msgspec

from ..common.errors import GlassroomError
from ..common.files import read_text, write_atomically
from ..grading.cache import GradeCache
from ..grading.secret import load_or_create_secret

SECRET_FILE, STATE_DIRECTORY = ".glassroom-secret", ".glassroom-class"


def load_class_secret(root: Path) -> str:
    """The secret is created on first use, with mode 0600."""
    return load_or_create_secret(root / SECRET_FILE)


def get_class_cache(root: Path, refresh: bool = False) -> GradeCache:
    return GradeCache(root / STATE_DIRECTORY / "marks", refresh)


def load_state[State: msgspec.Struct](path: Path, state_type: type[State]) -> State:
    """Return `state_type` with its defaults if `path` does not exist."""
    try:
        return msgspec.json.decode(read_text(path), type=state_type) if path.exists() else state_type()
    except msgspec.DecodeError as error:
        raise GlassroomError(f"{path} cannot be read: {error}") from None


def save_state(path: Path, state: msgspec.Struct) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_atomically(path, msgspec.json.encode(state).decode())
