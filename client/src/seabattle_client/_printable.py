"""Text from a server or a file, made harmless to a terminal."""


def printable(text: object) -> str:
    """Control characters are spelt out, so that none can move the cursor or forge a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def printable_lines(text: str, indent: str = "") -> str:
    """For text of many lines. With an indent, none of them can pass for a line of ours."""
    return "\n".join(indent + printable(line.expandtabs()) for line in text.splitlines())
