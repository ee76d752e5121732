class CannotStart(Exception):
    """Says, in whole sentences, what is wrong and what to do about it."""
