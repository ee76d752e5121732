"""The manual's own code blocks, from which the cluster is set up."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
PAGE = ROOT / "docs/running/several-machines.md"


def blocks(heading, **replaced):
    """Those under a heading, before the next. Each key of `replaced` stands for its text in STAND_INS."""
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", PAGE.read_text(), re.DOTALL | re.MULTILINE)[1]
    for name, value in replaced.items():
        section = re.sub(STAND_INS[name], str(value), section)
    return re.findall(r"^```\w+\n(.*?)^```", section, re.DOTALL | re.MULTILINE)


STAND_INS = {
    "password": r"(?<=[:='])PASSWORD\b",
    "site": r"battle\.example\.org",
    "network": r"10\.0\.0\.",
    "player": r"%\[src\]",
    "tls": r"ssl crt \S+",
}


def settings(**replaced):
    return dict(line.split("=", 1) for line in blocks("The processes", **replaced)[0].splitlines())


def commands():
    """The arguments of `seabattle` on a web machine, and those on a workers' machine."""
    return [[line.split()[1:] for line in block.splitlines()] for block in blocks("The processes")[1:]]
