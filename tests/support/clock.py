"""Time, for tests with no worker."""

from datetime import timedelta

from django.utils import timezone

from games.models import Heartbeat
from tests.support import tasks


def let_pass(moment):
    """Put the heartbeat ahead, so that whatever is due by then can expire."""
    Heartbeat.objects.update_or_create(defaults={"beat_at": moment})


def sweep_after(seconds):
    let_pass(timezone.now() + timedelta(seconds=seconds))
    tasks.sweep()
