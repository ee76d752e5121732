"""Fleets, salts and the first shot come from the system's secure source: there is no seed to leak."""

from random import SystemRandom

CHANCE = SystemRandom()
