"""A seat's `figures` column. As plain `jsonb`, with 16 bytes for a number, it takes over twice the room."""

from core.compression import compress_to_text, decompress_text
from games.staff.fair_play.evidence import Figures

# Never edit it.
DICTIONARY = (
    b'{"board":[10,10],"ships":[[0,0,-0.0,0.0],[]],"layout":"","pull":"AAAA","shots":1,"choices":1,"best":1}'
)


def dump_figures(figures: Figures) -> str | Figures:
    """Empty ones stay `{}`, for queries to leave out."""
    return compress_to_text(figures, DICTIONARY) if figures else {}


def load_figures(stored: str | Figures) -> Figures:
    """0.2.0 stored them as they are, and had one board."""
    if isinstance(stored, dict):
        return {"board": [10, 10], **stored}
    figures: Figures = decompress_text(stored, DICTIONARY)
    return figures
