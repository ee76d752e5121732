"""Evidence of cheating, for staff. Nothing here punishes anyone."""
