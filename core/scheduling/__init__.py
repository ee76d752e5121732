"""Which request gets a thread next, and noting the time that a player loses while theirs waits."""
