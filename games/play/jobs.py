"""The names of the jobs that concern one game. `tasks.py` here and in `records` says what each does."""

COMPUTER_SHOT = "games.computer_shot"
ANALYSE = "games.analyse"
