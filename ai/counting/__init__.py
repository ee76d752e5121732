"""Exact counts of whole layouts. Importing `ai.counting.layouts` loads Numba and compiles the counters."""
