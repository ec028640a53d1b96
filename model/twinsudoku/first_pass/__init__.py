"""The first pass: find the most distant twin pair, by the model, the scan and the search."""
