"""The CP-SAT model of both grids, its cuts, and running the solver. Start with `model`."""
