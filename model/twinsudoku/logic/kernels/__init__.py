"""The compiled player, and the compiled tests of whether two grids or pairs are alike."""
