"""`batch`: a result for every board of a directory."""
