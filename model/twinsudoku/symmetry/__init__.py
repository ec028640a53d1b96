"""Maps of cells and digits that keep a question as it is."""
