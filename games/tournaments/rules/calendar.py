"""When the next tournament of a series starts."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo


def next_start(last: datetime, days: int, local_time: time, zone: ZoneInfo, now: datetime) -> datetime:
    """The first after `now`. If the clocks skip its hour it is an hour later. If they repeat it, once."""
    day = last.astimezone(zone).date()
    if datetime.combine(day, local_time, zone).astimezone(UTC) > last:  # A skipped hour ran past midnight.
        day -= timedelta(days=1)
    while True:
        day += timedelta(days=days)
        if (start := datetime.combine(day, local_time, zone).astimezone(UTC)) > now:
            return start
