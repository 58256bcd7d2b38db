"""Parse and format times in a class's time zone. nbgrader stores them in UTC, without a zone."""

import re
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

import msgspec
from nbgrader.utils import parse_utc

from ..common.errors import GlassroomError
from .state import STATE_DIRECTORY, load_state, save_state

_SETTINGS = Path(STATE_DIRECTORY, "settings.json")


class _Settings(msgspec.Struct):
    format: Literal[1] = 1
    timezone: str | None = None


def parse_timezone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except ValueError, KeyError, OSError:
        raise GlassroomError(f"'{name}' is not a time zone. Write it as Europe/Paris or UTC.") from None


def load_timezone(root: Path) -> ZoneInfo | None:
    """None stands for this computer's zone."""
    name = load_state(root / _SETTINGS, _Settings).timezone
    return parse_timezone(name) if name else None


def save_timezone(root: Path, zone: ZoneInfo) -> None:
    save_state(root / _SETTINGS, _Settings(timezone=zone.key))


def parse_time(text: str, default_zone: ZoneInfo | None) -> datetime:
    """Return an aware time. A date alone means the end of that day."""
    time_text, _, zone_name = text.strip().rpartition(" ")
    try:
        if zone_name[:1].isalpha():
            zone: ZoneInfo | None = ZoneInfo(zone_name)
        else:
            time_text, zone = text.strip(), default_zone
        if len(time_text) <= len("2027-02-01"):
            parsed = datetime.combine(date.fromisoformat(time_text), time(23, 59, 59))
        else:
            parsed = datetime.fromisoformat(time_text)
        parsed = parsed.replace(tzinfo=parsed.tzinfo or zone)
        converted = parsed.astimezone()  # Also rejects a time that is out of range.
        return parsed if parsed.tzinfo else converted
    except ValueError, KeyError, OSError, OverflowError:
        raise GlassroomError(
            f"'{text}' is not a time. Write it as 2027-02-01 17:00, and add a zone such as Europe/Paris if you wish."
        ) from None


def parse_nbgrader_time(text: str) -> datetime:
    """Return naive UTC. nbgrader's own parser would read the offset in `12:00 +0300` as 300 seconds."""
    parsed: datetime = parse_utc(re.sub(r" (?=[+-][\d:]+$)", "", text.strip()))
    return parsed


def to_naive_utc(aware_time: datetime) -> datetime:
    return aware_time.astimezone(UTC).replace(tzinfo=None)


def format_time(naive_utc: datetime, zone: ZoneInfo | None) -> str:
    local_time = naive_utc.replace(tzinfo=UTC).astimezone(zone)
    return f"{local_time:%Y-%m-%d %H:%M} {zone.key if zone else local_time.tzname()}"
