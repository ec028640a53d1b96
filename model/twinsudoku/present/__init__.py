"""Boards and results as people see them: on a terminal and in pictures."""
