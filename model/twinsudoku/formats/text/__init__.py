"""The plain-text reader. `finder` turns any form into rows, and `grids` makes boards of them."""
