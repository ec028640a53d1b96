"""Each rule's meaning, spelt out again on places (row, column) and with none of its code.

A meaning takes a `Case`, and makes up some lines. It returns them, and whether the grid obeys them.
"""

from itertools import combinations, pairwise, product

MEANINGS = {}


class Case:
    """A grid, its boxes (of height 0 if there are none), and ways to make up a rule for it."""

    def __init__(self, rows, height, random):
        self.n, self.height, self.random = len(rows), height, random
        self.places = list(product(range(self.n), repeat=2))
        self.at = {(r, c): rows[r][c] for r, c in self.places}

    def box(self, place, height=None):
        height = height or self.height
        return (place[0] // height, place[1] // (self.n // height)) if height else None

    def groups(self, key):
        found = {}
        for place in self.places:
            found.setdefault(key(place), []).append(self.at[place])
        return list(found.values())

    def cells(self, least, most, *, loops=False):
        places = self.random.sample(self.places, self.random.randint(least, most))
        if loops and len(places) > 2 and self.random.random() < 0.25:
            places[-1] = places[0]
        return places, names(places), [self.at[place] for place in places]

    def digit(self):
        return self.random.randint(1, self.n)

    def near(self, number):
        return max(0, number + self.random.choice([-1, 0, 0, 1]))

    def sets(self, most):
        digits, count = range(1, self.n + 1), self.random.randint(1, most)
        if self.random.random() < 0.5:
            sets = [set(digits[start::count]) for start in range(count)]
        else:
            sets = [set(self.random.sample(digits, self.digit())) for _ in range(count)]
        return sets, " ".join("/".join(map(str, each)) for each in sets)

    def apart(self, *steps):
        pairs = (((r, c), (r + down, c + right)) for r, c in self.places for down, right in steps)
        return [(a, b) for a, b in pairs if b in self.at]

    def outside(self):
        side, index = self.random.choice(["left", "right", "top", "bottom"]), self.digit()
        line = [
            (index - 1, k) if side in ("left", "right") else (k, index - 1) for k in range(self.n)
        ]
        digits = [self.at[place] for place in line]
        return f"{side} {index}", digits[::-1] if side in ("right", "bottom") else digits


def names(places):
    return " ".join(f"r{r + 1}c{c + 1}" for r, c in places)


def differ(digits):
    return len(set(digits)) == len(digits)


def meaning(*rules):
    def register(function):
        for name in rules:
            MEANINGS[name] = lambda case, name=name: function(case, name)
        return function

    return register


def _in_turn(digits, kind):
    pairs = combinations(enumerate(map(kind, digits)), 2)
    return all((a == b) == ((j - i) % 3 == 0) for (i, a), (j, b) in pairs)


def _entropic(d, n):
    small, large = n // 3, -(-n // 3)
    low, middle = (small, large) if n % 3 == 1 else (large, small)
    return _in_turn(d, ("l" * low + "m" * middle + "h" * low).rjust(n + 1).__getitem__)


def _lockout(d, n):
    low, high = sorted((d[0], d[-1]))
    return high - low >= n // 2 and all(x < low or x > high for x in d[1:-1])


def _zipper(d, n):
    sums = {d[i] + d[-1 - i] for i in range(len(d) // 2)}
    return sums == {d[len(d) // 2]} if len(d) % 2 else len(sums) == 1


_ON_CELLS = {  # the fewest cells, the most, whether it may loop, and the test of their digits
    "distinct": (2, 6, False, lambda d, n: differ(d)),
    "equal": (2, 3, False, lambda d, n: min(d) == max(d)),
    "odd": (1, 3, True, lambda d, n: all(x & 1 for x in d)),
    "even": (1, 3, True, lambda d, n: not any(x & 1 for x in d)),
    "circles": (1, 4, False, lambda d, n: all(d.count(x) == x for x in d)),
    "x": (2, 2, False, lambda d, n: d[0] + d[1] == 10),
    "v": (2, 2, False, lambda d, n: d[0] + d[1] == 5),
    "thermo": (2, 5, False, lambda d, n: all(a < b for a, b in pairwise(d))),
    "slowthermo": (2, 5, True, lambda d, n: all(a <= b for a, b in pairwise(d))),
    "palindrome": (2, 5, True, lambda d, n: d == d[::-1]),
    "renban": (2, 5, False, lambda d, n: differ(d) and max(d) - min(d) == len(d) - 1),
    "nabner": (2, 5, False, lambda d, n: all(abs(a - b) >= 2 for a, b in combinations(d, 2))),
    "between": (2, 5, True, lambda d, n: all((x - d[0]) * (x - d[-1]) < 0 for x in d[1:-1])),
    "lockout": (2, 5, True, _lockout),
    "entropic": (2, 5, True, _entropic),
    "modular": (2, 5, True, lambda d, n: _in_turn(d, lambda x: x % 3)),
    "sequence": (
        2,
        4,
        True,
        lambda d, n: all(x == d[0] + i * (d[1] - d[0]) for i, x in enumerate(d)),
    ),
    "doublearrow": (2, 5, True, lambda d, n: len(d) < 3 or 2 * (d[0] + d[-1]) == sum(d)),
    "zipper": (2, 5, True, _zipper),
}


@meaning(*_ON_CELLS)
def _on_cells(case, name):
    least, most, loops, test = _ON_CELLS[name]
    _, cells, digits = case.cells(least, most, loops=loops)
    return f"{name} {cells}", test(digits, case.n)


@meaning("white", "black", "whisper")
def _with_a_number(case, name):
    _, cells, digits = case.cells(2, 4 if name == "whisper" else 2, loops=True)
    usual, test = {
        "white": (1, lambda a, b, k: k in (a - b, b - a)),
        "black": (2, lambda a, b, k: a == k * b or b == k * a),
        "whisper": (case.n / 2, lambda a, b, k: abs(a - b) >= k),
    }[name]
    given = case.random.choice(["", case.digit()])
    return f"{name} {cells} {given}", all(test(*two, given or usual) for two in pairwise(digits))


@meaning("allow", "forbid")
def _listed(case, name):
    _, cells, digits = case.cells(2, 2)
    pairs = [[case.digit(), case.digit()], case.random.choice([digits, digits[::-1]])]
    words = " ".join(f"{a}-{b}" for a, b in pairs)
    return f"{name} {cells} {words}", (digits in pairs) == (name == "allow")


@meaning("only", "contains", "quadruple")
def _holding(case, name):
    _, cells, digits = case.cells(1, 1 if name == "only" else 5)
    if name == "quadruple":
        r, c = case.random.randrange(case.n - 1), case.random.randrange(case.n - 1)
        cells, digits = names([(r, c)]), [case.at[p] for p in product((r, r + 1), (c, c + 1))]
    listed = case.random.choices([*digits, case.digit()], k=case.random.randint(1, 5))
    found = all(digits.count(x) >= listed.count(x) for x in listed)
    return f"{name} {cells} {str(listed)[1:-1]}", digits[0] in listed if name == "only" else found


@meaning("looksay")
def _look_and_say(case, name):
    _, cells, digits = case.cells(1, 6)
    said = [(case.near(digits.count(x)), x) for x in case.random.sample(range(10), 2)]
    clue = "".join(f"{times}{x}" for times, x in said)
    return f"{name} {clue} {cells}", all(digits.count(x) == times for times, x in said)


@meaning("clone")
def _clone(case, name):
    count = case.random.randint(1, 2)
    (_, cells, ours), (_, copies, theirs) = case.cells(count, count), case.cells(count, count)
    return f"{name} {cells} {copies}", ours == theirs


@meaning("maximum", "minimum")
def _fortress(case, name):
    edges = case.apart((0, 1), (1, 0), (0, -1), (-1, 0))
    walls, sign = case.random.choice(edges)[: case.random.randint(1, 2)], (name == "maximum") - 0.5
    drops = [case.at[a] - case.at[b] for a, b in edges if a in walls and b not in walls]
    return "\n".join(f"{name} {names([p])}" for p in walls), all(sign * x > 0 for x in drops)


@meaning("cage", "sum", "rootcage")
def _totals(case, name):
    _, cells, digits = case.cells(1, 6)
    total = case.near(sum(digits))
    is_right = total == sum(digits) and (name == "sum" or differ(digits))
    return f"{name} {(total - 1) % 9 + 1 if name == 'rootcage' else total} {cells}", is_right


@meaning("arrow")
def _arrow(case, name):
    """The shaft grows until it reaches the number, since chance would seldom fill a pill."""
    _, bulb, spelt = case.cells(1, 2)
    number = 0
    for digit in spelt:
        number = number * (100 if digit > 9 else 10) + digit
    shaft, total = [], 0
    while total < number and len(shaft) < 14:
        shaft.append(case.random.choice(case.places))
        total += case.at[shaft[-1]]
    return f"{name} {bulb} {'=' * (len(spelt) > 1)} {names(shaft)}", total == number


@meaning("equalsums")
def _equal_sums(case, name):
    parts = [case.cells(1, 3) for _ in range(case.random.randint(2, 3))]
    sums = [sum(digits) for _, _, digits in parts]
    return f"{name} {' = '.join(cells for _, cells, _ in parts)}", min(sums) == max(sums)


@meaning("regionsum")
def _region_sum(case, name):
    places, cells, digits = case.cells(2, 5, loops=True)
    cuts = [i for i in range(1, len(places)) if case.box(places[i - 1]) != case.box(places[i])]
    sums = [sum(digits[a:b]) for a, b in pairwise([0, *cuts, len(places)])]
    return f"{name} {cells}", min(sums) == max(sums)


@meaning("setline")
def _set_line(case, name):
    (_, cells, digits), (sets, words) = case.cells(2, 5, loops=True), case.sets(4)
    width = min(len(sets), len(digits))
    runs = [digits[i : i + width] for i in range(len(digits) - width + 1)]
    met = [len([each for each in sets if each.intersection(run)]) for run in runs]
    return f"{name} {cells} {words}", min(met) >= width


@meaning("squares")
def _squares(case, name):
    sets, words = case.sets(3)
    squares = [
        {case.at[place] for place in product((r, r + 1), (c, c + 1))}
        for (r, c), _ in case.apart((1, 1))
    ]
    return f"{name} {words}", not any(a.isdisjoint(b) for a, b in product(squares, sets))


@meaning("sandwich", "xsum", "skyscraper", "room")
def _outside(case, name):
    where, d = case.outside()
    ends = [i for i, x in enumerate(d) if x in (1, case.n)]
    true = {
        "sandwich": sum(x for i, x in enumerate(d) if ends[0] < i < ends[1]),
        "xsum": sum(d[i] for i in range(d[0])),
        "skyscraper": len({max(d[: i + 1]) for i in range(case.n)}),
        "room": [None, *d][d[0]],
    }[name]
    clue = case.digit() if name == "room" else case.near(true)
    return f"{name} {clue} {where}", clue == true


@meaning("diagonalxsum")
def _diagonal_x_sum(case, name):
    _, cells, digits = case.cells(1, 5)
    clue = case.near(added := sum(digits[: digits[0]]))
    return f"{name} {clue} {cells}", clue == added and len(digits) >= digits[0]


@meaning("rowindex", "columnindex", "boxindex")
def _indexer(case, name):
    def points_rightly(place):
        (r, c), v = place, case.at[place]
        if name == "rowindex":
            return case.at[v - 1, c] == r + 1
        if name == "columnindex":
            return case.at[r, v - 1] == c + 1
        box = [other for other in case.places if case.box(other) == case.box(place)]
        return not case.height or case.at[box[v - 1]] == box.index(place) + 1

    places, cells, _ = case.cells(1, 2)
    return f"{name} {cells}", all(map(points_rightly, places))


@meaning("diagonal", "diagonals")
def _diagonals(case, name):
    up = differ([case.at[case.n - 1 - k, k] for k in range(case.n)])
    down = differ([case.at[k, k] for k in range(case.n)])
    if name == "diagonals":
        return name, up and down
    return case.random.choice([(f"{name} up", up), (f"{name} down", down)])


@meaning("antiknight", "antiking")
def _chess(case, name):
    squares = {"antiknight": (5,), "antiking": (1, 2)}[name]
    steps = [(r, c) for r, c in product(range(-2, 3), repeat=2) if r * r + c * c in squares]
    return name, all(case.at[a] != case.at[b] for a, b in case.apart(*steps))


@meaning("disjoint")
def _disjoint(case, name):
    if not case.height:
        return None
    groups = case.groups(lambda p: (p[0] % case.height, p[1] % (case.n // case.height)))
    return name, all(map(differ, groups))


@meaning("boxes", "regions")
def _partition(case, name):
    height = case.random.choice([h for h in range(1, case.n + 1) if case.n % h == 0])
    boxes = sorted({case.box(place, height) for place in case.places})
    is_sound = all(map(differ, case.groups(lambda place: case.box(place, height))))
    if name == "boxes":
        return f"{name} {height}x{case.n // height}", is_sound
    labels = "".join(chr(ord("a") + boxes.index(case.box(p, height))) for p in case.places)
    return f"{name} {labels}", is_sound


@meaning("nonconsecutive", "negative")
def _unmarked(case, name):
    """Every edge that needs a mark gets one, and then one mark may be lost."""
    tests = {
        "white": lambda low, high: high == low + 1,
        "black": lambda low, high: high == 2 * low,
        "x": lambda low, high: low + high == 10,
        "v": lambda low, high: low + high == 5,
    }
    kinds = {"kropki": ["white", "black"], "xv": ["x", "v"]}
    word = "" if name == "nonconsecutive" else case.random.choice([*kinds, "black", "x", "v"])
    lines = []
    for edge in case.apart((0, 1), (1, 0)):
        digits = sorted(case.at[place] for place in edge)
        fitting = [mark for mark in kinds.get(word, [word or "white"]) if tests[mark](*digits)]
        if fitting:
            dots = ["white", "black"] if digits == [1, 2] else fitting  # either spares the edge
            lines.append(f"{case.random.choice(dots)} {names(edge[::-1])}")
    case.random.shuffle(lines)
    lost = bool(lines) and case.random.random() < 0.5
    return "\n".join([f"{name} {word}", *lines[lost:]]), not lost
