"""Solving as a player does, one named step at a time. `techniques` lists the steps."""
