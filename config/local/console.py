import sys
from contextlib import suppress


def note(text: str) -> None:
    """Tell the user of progress or trouble, apart from a command's own output."""
    with suppress(OSError):  # The terminal may have gone, and the service must still be stopped in order.
        print(text, file=sys.stderr, flush=True)
