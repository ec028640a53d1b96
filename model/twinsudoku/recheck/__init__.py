"""A second opinion on a result's rating, in plain Python and with no part of the kernels."""
