"""Glicko-2, rating a game, annulling one, and leaderboards."""
