"""The plain-text reader: the boards in lines, grids, sheets and pencil marks."""
