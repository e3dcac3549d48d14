"""Times as they are stored: in UTC and to the second, so that they sort as text."""

from datetime import UTC, datetime


def timestamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
