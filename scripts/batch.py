"""The same as `twinsudoku batch`."""

from _launch import launch

if __name__ == "__main__":
    launch("batch")
