"""Grids in CP-SAT, and running the solver under a budget. Importing its modules loads OR-Tools."""
