"""The second pass: remove clues while the count stays at two."""
