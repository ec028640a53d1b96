"""`--max-changes`: the first pass looks for puzzles near the board, and not just for pairs."""
