"""The engine against OpenSpiel, at length: `python -m tests.bench.referee`."""

from tests.support.referee import compare_with_openspiel

GAMES = 500

if __name__ == "__main__":
    compare_with_openspiel(GAMES)
    print(f"They agree on every shot of {GAMES} games.")
