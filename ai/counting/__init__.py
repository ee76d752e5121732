"""Counts of whole layouts, exact or sampled. Importing `ai.counting.layouts` compiles the counters."""
