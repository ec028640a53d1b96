"""The text reader, which accounts for every line of its input.

`readers` turns lines into `tokens`. `grids` makes boards of the rows among them, `prose` judges
whatever else is there, and `repeats` leaves out printed solutions.
"""
