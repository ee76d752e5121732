"""The game without a server: squares, fleets, a fleet to fire at, and bots to compare with."""
