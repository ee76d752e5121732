"""Expert. `ai.expert.aiming` is the way in, and importing it loads Numba and compiles the kernels."""
