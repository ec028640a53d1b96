"""The plain data of the main job: a board, its settings, the question they ask, and the result."""
