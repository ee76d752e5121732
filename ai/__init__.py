"""The computer players: a chart goes in, a square comes out. `ai.players` is the way in."""
