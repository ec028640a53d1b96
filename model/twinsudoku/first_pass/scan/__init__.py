"""The exhaustive scan: list every solution, and try every pair."""
