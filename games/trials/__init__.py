"""Measuring the computer players against many fleets, with no database."""
