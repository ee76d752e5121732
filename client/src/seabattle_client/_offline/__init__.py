"""The game without a server: fleets, a game against one, and bots to compare with."""
