"""After the second pass, on request: look for a puzzle with fewer clues, and prove the least."""
