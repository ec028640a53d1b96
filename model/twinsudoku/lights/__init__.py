"""The lighting panel (BOJ 1625): reach a target by flipping rows and swapping columns."""

from twinsudoku.lights.plan import Flip, LightsPlan, Swap
from twinsudoku.lights.planner import solve_lights

__all__ = ["Flip", "LightsPlan", "Swap", "solve_lights"]
