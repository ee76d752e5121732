"""Skill: the shots that a player needs, worked out from their choices and not from their luck."""
