"""The same as `twinsudoku solve`."""

from _launch import launch

if __name__ == "__main__":
    launch("solve")
