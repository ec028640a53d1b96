"""`batch` and `tune`: many runs in parallel, so that no finished work is lost or done twice.

The modules here are what the two share. A `workspace` lists the boards (`inventory`) and locks the
output `folder`. Each run is one of the `jobs`, known by a key. The `runner` hands those that the
`journal` lacks to `local` processes or to a `cluster`.
"""
