"""The scan's compiled loops."""
