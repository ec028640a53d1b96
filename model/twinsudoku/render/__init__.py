"""Results as people see them: on a terminal, in pictures and in plots."""
