"""The counter's compiled loops."""
