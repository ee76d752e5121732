"""Tournaments. Each changes only under its row's lock, which is taken before any game's or account's."""
