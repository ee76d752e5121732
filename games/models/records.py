"""What is worked out from ended games."""

from django.db import models

from games.models.games import Game


class Analysis(models.Model):
    """An ended game's analysis. `document` is null from when it is first asked for until it is worked out."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="analysis")
    asked_at = models.DateTimeField()
    document = models.JSONField(null=True)
    # Until then, the shots that have been judged so far.
    judged = models.JSONField(null=True)
