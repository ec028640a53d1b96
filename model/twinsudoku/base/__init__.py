"""What every other folder builds on: errors, cells as text, budgets, signals and files."""
