"""The first pass: the most distant twin pair. Importing it loads Numba and OR-Tools."""
