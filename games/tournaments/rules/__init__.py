"""A tournament's rules, as pure functions. Entrants are known by their seeds: 1 is the best."""
