"""Sudoku puzzles with exactly two solutions that differ in as many cells as possible."""
