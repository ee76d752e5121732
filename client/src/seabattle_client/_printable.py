"""Text from a server or a file, made harmless to a terminal."""


def printable(text: object) -> str:
    """Control characters are spelt out, so that none can move the cursor or forge a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))
