"""The graph routines against plain enumeration."""

import math
import random
from collections import Counter
from itertools import permutations

import pytest

from twinsudoku.lights.cycles import arcs_of, cycles_of_length, most_cycles, split_greedily

NODES = 7


def random_graph(seed):
    """Return balanced arcs with no cycle of two, and the cycles that they were made of."""
    rng, arcs, cycles = random.Random(seed), Counter(), []
    for _ in range(30):
        cycle = tuple(rng.sample(range(NODES), rng.randint(3, 6)))
        if not any((head, tail) in arcs for tail, head in arcs_of(cycle)):
            arcs.update(arcs_of(cycle))
            cycles.append(cycle)
    return arcs, cycles


def all_cycles(arcs, length):
    orders = permutations(range(NODES), length)
    return [c for c in orders if c[0] == min(c) and all(arc in arcs for arc in arcs_of(c))]


@pytest.mark.parametrize("seed", range(15))
def test_every_cycle_is_listed_once(seed):
    arcs, _ = random_graph(seed)
    for length in range(3, NODES + 1):
        found = [sorted(arcs_of(cycle)) for cycle in cycles_of_length(arcs, length, math.inf)]
        assert sorted(found) == sorted(sorted(arcs_of(cycle)) for cycle in all_cycles(arcs, length))


@pytest.mark.parametrize("deadline", [0, math.inf])
def test_splits_use_up_the_arcs_and_stay_within_the_bound(deadline):
    for seed in range(60):
        arcs, planted = random_graph(seed)
        cycles = split_greedily(arcs, deadline)
        assert Counter(arc for cycle in cycles for arc in arcs_of(cycle)) == arcs
        assert all(len(set(cycle)) == len(cycle) for cycle in cycles)
        assert max(len(cycles), len(planted)) <= most_cycles(arcs, deadline)


def test_the_greedy_split_starts_with_a_shortest_cycle():
    for seed in range(30):
        arcs, _ = random_graph(seed)
        shortest = next(length for length in range(3, NODES + 1) if all_cycles(arcs, length))
        assert len(split_greedily(arcs, math.inf)[0]) == shortest
