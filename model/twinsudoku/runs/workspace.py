"""What a batch and a tuning both begin with: the boards, a locked journal, a seed and a runner."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import Saver
from twinsudoku.core.settings import MAX_PUZZLES, Settings, Wishes, flags_of
from twinsudoku.runs.folder import check_outputs, lock, settle_seed
from twinsudoku.runs.inventory import Inventory, Reader
from twinsudoku.runs.jobs import Job, Outcome, with_defaults
from twinsudoku.runs.journal import Journal, Row
from twinsudoku.runs.migration import adopt
from twinsudoku.runs.naming import BoardFiles
from twinsudoku.runs.reporting import listed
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
    saver: Saver
    notify: Callable[[str], None]

    def series(self, job: Job, puzzles: int = MAX_PUZZLES) -> Iterator[Job]:
        """Yield this job and those of the board's later puzzles, as far as stored pairs lead."""
        yield job
        while job.number < puzzles and (result := self.journal.result(job.key)) and result.puzzle:
            yield (job := job.after(result))

    def same_wishes(self, rows: Iterable[Row]) -> list[Settings]:
        """Return the settings of the rows that ask what ours ask, with whatever effort and seed."""
        found = []
        for text in dict.fromkeys(
            json.dumps([r.get("settings"), r.get("batch_seed")]) for r in rows
        ):
            stored, seed = json.loads(text)
            with suppress(InputError, TypeError):  # a row that has no settings, or damaged ones
                found.append(Settings(**stored, seed=seed))
        return [each for each in found if flags_of(Wishes, each) == flags_of(Wishes, self.settings)]


@contextmanager
def open_workspace(
    source: Path,
    read: Reader,
    journal_path: Path,
    settings: Settings,
    placement: Placement,
    notify: Callable[[str], None],
) -> Iterator[Workspace]:
    out, saver = journal_path.parent, Saver([source])
    # The boards come first, so that a mistyped directory leaves no output folder behind.
    with closing(Inventory(source, out, read)) as inventory:
        if inventory.unread:
            unread = listed(list(map(str, inventory.unread)))
            notify(f"notice: not read, being hidden or in the output folder: {unread}")
        if not inventory:
            raise InputError(f"{source}: no board files in this directory")
        if out.exists() and not out.is_dir():
            raise InputError(f"{out}: --out must be a folder, and this is a file")
        out.mkdir(parents=True, exist_ok=True)
        adopt(out, saver)
        check_outputs(journal_path, saver)
        with lock(out), closing(Journal(journal_path, notify)) as journal:
            puzzles = settings.puzzles
            seed = settle_seed(journal, saver, settings.seed)
            settings = replace(with_defaults(settings), seed=seed)
            with closing(Runner(journal, settings, placement, notify)) as runner:
                if settings.export_model:
                    models = BoardFiles(
                        Path(settings.export_model), inventory.boards(), puzzles, out
                    )
                    runner.on_outcome = _saving_models(models, saver)
                yield Workspace(inventory, journal, settings, puzzles, runner, saver, notify)


def _saving_models(files: BoardFiles, saver: Saver) -> Callable[[Outcome], None]:
    for path in files.paths():
        saver.check(path)

    def save(outcome: Outcome) -> None:
        if model := outcome.result.model:
            saver.save(files.path(outcome.job.board.name, outcome.job.number), model)

    return save
