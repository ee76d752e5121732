"""An outage is time in which no web process could take a move."""

from accounts import sql
from games.models import Heartbeat

OUTAGE_SECONDS = 5

# One write both finds the gap and moves the beat past it, so no sweep sees one without the other.
_BEAT = """
    INSERT INTO games_heartbeat AS heart (id, beat_at, lateness) VALUES (%s, clock_timestamp(), 0)
    ON CONFLICT (id) DO UPDATE SET
        outage_at = CASE WHEN excluded.beat_at - heart.beat_at > make_interval(secs => %s)
                         THEN excluded.beat_at ELSE heart.outage_at END,
        beat_at = greatest(excluded.beat_at, heart.beat_at)
"""


def beat() -> None:
    sql.run(_BEAT, [Heartbeat.ID, OUTAGE_SECONDS])
