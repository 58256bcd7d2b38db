"""The secret from which the seeds of the grading inputs are derived."""

import logging
import os
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs

from ..common.errors import GlassroomError
from ..common.files import read_text, write_atomically

SECRET_VARIABLE = "GLASSROOM_SECRET"
logger = logging.getLogger(__name__)


def load_or_create_secret(path: Path) -> str:
    """Read the secret in `path`, creating it with mode 0600 if needed. Concurrent callers get the same one."""
    if not path.exists():
        with suppress(FileExistsError):
            write_atomically(path, secrets.token_hex(16) + "\n", private=True, exclusive=True)
    if not (secret := read_text(path).strip()):
        raise GlassroomError(f"{path} is empty. Restore it, or delete it to grade on new inputs.")
    return secret


def get_default_secret() -> str:
    """Return `GLASSROOM_SECRET` if it is set, and otherwise the secret in the user's data directory."""
    if secret := os.environ.get(SECRET_VARIABLE):
        return secret
    path = platformdirs.user_data_path("glassroom") / "secret"
    try:
        is_new = not path.exists()
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        secret = load_or_create_secret(path)
    except OSError as error:
        raise GlassroomError(
            f"Cannot write the grading secret to {path}: {error.strerror}. Set {SECRET_VARIABLE} instead."
        ) from None
    if is_new:
        logger.warning(
            "Created a private grading secret in %s. To grade on the same inputs elsewhere, set %s to it.",
            path,
            SECRET_VARIABLE,
        )
    else:
        logger.info("Using the grading secret in %s.", path)
    return secret
