"""What a batch and a tuning both begin with: the boards, a locked journal, a seed and a runner."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from twinsudoku.core.settings import Settings
from twinsudoku.formats import read_boards
from twinsudoku.formats.results import result_to_dict
from twinsudoku.formats.text.cells import expand_alphabet
from twinsudoku.runs.folder import OUTPUTS_BESIDE, open_journal, settle_seed
from twinsudoku.runs.inventory import Inventory, take_inventory
from twinsudoku.runs.jobs import Job, Outcome, chosen_settings, with_defaults
from twinsudoku.runs.journal import Journal, Row
from twinsudoku.runs.machine import describe_machine
from twinsudoku.runs.ownership import refuse_to_overwrite
from twinsudoku.runs.runner import Placement, Runner


@dataclass(frozen=True)
class Workspace:
    inventory: Inventory
    journal: Journal
    settings: Settings
    """With the defaults and the batch's seed filled in, and for one puzzle."""
    puzzles: int
    """How many each board is to have."""
    runner: Runner
    notify: Callable[[str], None]

    def row(self, outcome: Outcome) -> Row:
        versions = (outcome.machine or describe_machine())["versions"]
        return result_to_dict(outcome.result) | self.label(outcome.job) | {"versions": versions}

    def label(self, job: Job) -> Row:
        """Return the fields that say which job a row answers."""
        return {
            "key": job.key,
            "number": job.number,
            "batch_seed": self.settings.seed,
            "settings": chosen_settings(job.settings),
        }


@contextmanager
def open_workspace(
    source: Path,
    journal_path: Path,
    settings: Settings,
    placement: Placement,
    notify: Callable[[str], None],
    alphabet: str | None = None,
) -> Iterator[Workspace]:
    if alphabet is not None:
        expand_alphabet(alphabet)  # a bad one is the command's fault, not each file's
    read = partial(read_boards, notify=lambda text: notify(f"notice: {text}"), alphabet=alphabet)
    refuse_to_overwrite(journal_path.parent, OUTPUTS_BESIDE[journal_path.name])
    # The boards come first, so that a mistyped directory leaves no output folder behind.
    with (
        take_inventory(source, journal_path.parent, read) as inventory,
        open_journal(journal_path, notify) as journal,
    ):
        puzzles = settings.puzzles
        settings = replace(with_defaults(settings), seed=settle_seed(journal, settings.seed))
        with closing(Runner(journal, settings, placement, notify)) as runner:
            yield Workspace(inventory, journal, settings, puzzles, runner, notify)
