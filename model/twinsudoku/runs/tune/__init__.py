"""What time limit do these boards need?

Each board runs several times at the longest limit. The search's schedule does not depend on the
limit, so what any shorter one would have given can be read off the `traces` of those runs. The
`analysis` does that and picks a limit; `tuning` then tries it for real.
"""
