"""Cycles in a directed graph in which as many arcs enter each node as leave it.

The graph is a count of each arc. It has no loops and no cycles of two arcs. Deadlines are
readings of `time.monotonic`.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from time import monotonic

from twinsudoku.base.errors import OutOfTimeError

Arc = tuple[int, int]
Cycle = tuple[int, ...]
"""Its nodes in order, each once."""
_Neighbours = dict[int, set[int]]

SHORTEST_CYCLE = 3


def arcs_of(cycle: Cycle) -> Iterator[Arc]:
    return pairwise((*cycle, cycle[0]))


def split_greedily(arcs: Counter[Arc], deadline: float) -> list[Cycle]:
    """Use up the arcs, shortest cycles first. Past the deadline, any cycles will do."""
    left = +arcs
    heads, tails = _neighbours(left)
    cycles: list[Cycle] = []
    # Cycles through a node only grow longer, so a stale length is still a lower bound.
    queue = sorted((SHORTEST_CYCLE, len(heads[node]), node) for node in heads)
    while queue and monotonic() < deadline:
        length, _, node = heapq.heappop(queue)
        if not heads[node]:
            continue
        cycle = _shortest_cycle(node, heads, tails)
        if len(cycle) <= length:
            cycles.append(cycle)
            for tail, head in arcs_of(cycle):
                left[tail, head] -= 1
                if not left[tail, head]:
                    heads[tail].remove(head)
                    tails[head].remove(tail)
        heapq.heappush(queue, (len(cycle), len(heads[node]), node))
    return cycles + list(_split_by_walking(left))


def most_cycles(arcs: Counter[Arc], deadline: float) -> int:
    """Return an upper bound on the cycles in any split.

    Give each arc a share of 1/k, where k is the length of the shortest cycle through it. The
    shares on any cycle then add up to at least 1.
    """
    heads, tails = _neighbours(arcs)
    lengths: Counter[int] = Counter()
    for node in heads:
        open_tails = set(tails[node])
        for length, layer in enumerate(_layers(node, heads), 1):
            late = length >= SHORTEST_CYCLE and monotonic() >= deadline
            for tail in open_tails.copy() if late else open_tails & layer:
                lengths[length] += arcs[tail, node]
                open_tails.remove(tail)
            if not open_tails:
                break
    return int(sum(Fraction(count, length) for length, count in lengths.items()))


def cycles_of_length(arcs: Counter[Arc], length: int, deadline: float) -> Iterator[Cycle]:
    """Yield each such cycle once, or raise `OutOfTimeError`."""
    heads, tails = _neighbours(arcs)
    for root in list(heads):
        # within[k]: the nodes that are at most k arcs before the root.
        within: list[set[int]] = [set()]
        layers = _layers(root, tails)
        next(layers)
        while len(within) < length:
            within.append(within[-1] | next(layers, set()))
        paths: list[Cycle] = [(root,)]
        while paths:
            if monotonic() >= deadline:
                raise OutOfTimeError
            path = paths.pop()
            if len(path) == length:
                yield path
            else:
                steps = heads[path[-1]] & within[length - len(path)]
                paths += [(*path, node) for node in steps if node not in path]
        for head in heads[root]:  # every cycle through the root is out, so drop it
            tails[head].remove(root)


def _neighbours(arcs: Iterable[Arc]) -> tuple[_Neighbours, _Neighbours]:
    """Return the nodes after each node, and those before it."""
    heads: _Neighbours = defaultdict(set)
    tails: _Neighbours = defaultdict(set)
    for tail, head in arcs:
        heads[tail].add(head)
        tails[head].add(tail)
    return heads, tails


def _layers(root: int, neighbours: _Neighbours) -> Iterator[set[int]]:
    """Yield the nodes at each distance from the root, from 0."""
    seen, layer = {root}, {root}
    while layer:
        yield layer
        layer = set().union(*map(neighbours.__getitem__, layer)) - seen
        seen |= layer


def _shortest_cycle(root: int, heads: _Neighbours, tails: _Neighbours) -> Cycle:
    """Search forwards and backwards from the root until the two searches meet."""
    after, before = {root: root}, {root: root}  # each node reached, and the step back to the root
    front, back = [root], [root]
    while True:
        forwards = len(front) <= len(back)
        ours, theirs, neighbours = (after, before, heads) if forwards else (before, after, tails)
        reached = []
        for node in front if forwards else back:
            for other in neighbours[node]:
                if other in theirs:
                    tail, head = (node, other) if forwards else (other, node)
                    return (root, *reversed(_way_home(tail, after)), *_way_home(head, before))
                if other not in ours:
                    ours[other] = node
                    reached.append(other)
        front, back = (reached, back) if forwards else (front, reached)


def _way_home(node: int, steps: dict[int, int]) -> list[int]:
    """Return the nodes from this one up to, but without, the root."""
    way = []
    while steps[node] != node:
        way.append(node)
        node = steps[node]
    return way


def _split_by_walking(arcs: Counter[Arc]) -> Iterator[Cycle]:
    """Follow unused arcs, cutting off a cycle whenever the walk meets itself: linear time."""
    unused: dict[int, list[int]] = defaultdict(list)
    for tail, head in arcs.elements():
        unused[tail].append(head)
    for root in list(unused):
        walk, places = [root], {root: 0}
        while unused[walk[-1]]:
            node = unused[walk[-1]].pop()
            place = places.setdefault(node, len(walk))
            if place == len(walk):
                walk.append(node)
                continue
            yield tuple(walk[place:])
            while walk[-1] != node:
                del places[walk.pop()]
