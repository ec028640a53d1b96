"""Of the pairs that symmetries turn into each other, a proof needs only the lowest."""

from collections.abc import Iterable

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.cpsat.cuts import WORK_PER_CLAUSE, WORK_PER_LITERAL, Cuts
from twinsudoku.symmetry.automorphisms import Automorphism


def put_before_image(cuts: Cuts, by: Automorphism, budget: Budget) -> None:
    """Drop the pairs whose first grid reads higher than its image."""
    image = dict(zip(by.cells, cuts.first, strict=True))
    relabelled = (
        {by.values[digit - 1] + 1: literal for digit, literal in image[cell].items()}
        for cell in range(len(image))
    )
    put_before(cuts, relabelled, budget)


def put_before(cuts: Cuts, other: Iterable[dict[int, cp_model.IntVar]], budget: Budget) -> None:
    """The first grid reads no higher than another, as far as a row's worth of cells tells."""
    model, compared = cuts.pair.model, 0
    past: list[cp_model.LiteralT] = []  # holds if they have differed already
    for ours, theirs in zip(cuts.first, other, strict=True):
        indexes = [{digit: each.index for digit, each in c.items()} for c in (ours, theirs)]
        if indexes[0] == indexes[1] or (len(ours) == 1 and ours.keys() == theirs.keys()):
            continue
        is_tied = model.new_bool_var("")
        for digit, literal in ours.items():
            not_lower = [each for their, each in theirs.items() if their >= digit]
            model.add_bool_or([*past, ~literal, *not_lower])
            if digit in theirs:
                model.add_bool_or([*past, ~literal, ~theirs[digit], is_tied])
        past, compared = [~is_tied], compared + 1
        budget.spend(2 * len(ours) * (WORK_PER_CLAUSE + 2 * len(theirs) * WORK_PER_LITERAL))
        if compared**2 == len(cuts.first):
            return
