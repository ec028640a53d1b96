"""Solving many boards in parallel, so that no finished work is ever lost or done twice.

An `inventory` lists the boards. Each becomes one of the `jobs`, known by a key. The `runner` hands
those that the `journal` lacks to `local` processes or to a `cluster`. The tuner is built from the
same parts.
"""
