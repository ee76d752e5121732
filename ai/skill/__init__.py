"""How well someone fires, apart from their luck. docs/developing/skill.md has the method."""
