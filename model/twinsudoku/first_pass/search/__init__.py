"""The local search: drop clues of a good puzzle, and look among the solutions for a better."""
