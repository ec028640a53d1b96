"""A second opinion on a saved result."""
