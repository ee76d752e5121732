"""The admin. Of a live game, staff see what a spectator would."""
