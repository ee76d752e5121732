"""The sandbox's routes, scenarios, clocks and faults. Only `tools.sandbox.process` loads any of it.

A sandbox is one process, so what is not in its throwaway Postgres is simply kept in memory.
"""
