"""One `bot train`: plan or resume a run, carry it out, and make the result current."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from bot.config import Config
from bot.corpus.loading import load_corpus, locate
from bot.files import parse_json, validate
from bot.store import BASE, ModelStore
from bot.training.comparison import compare
from bot.training.plan import Plan, plan_from_scratch, plan_tuning
from bot.training.run import run
from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.hardware import choose_device
from seq2seq.model_files import LOSS_PLOT

logger = logging.getLogger(__name__)

Mode = Literal["tune", "scratch", "classic"]

_PLAN = "plan.json"


def start(
    paths: Sequence[Path], mode: Mode, base: str | None, name: str | None, config: Config
) -> None:
    store = ModelStore(config.data_folder)
    choose_device(config.device)  # refuse a missing device before the slow part
    corpora = [load_corpus(path, config) for path in paths]
    name = store.new_name(name, corpora[0].name)
    with store.claim(name):
        if mode == "tune":
            plan = plan_tuning(corpora, store.open(base or BASE), config)
        else:
            plan = plan_from_scratch(corpora, config, classic=mode == "classic")
        with staged(store.run_folder(name)) as draft:
            draft.mkdir()
            (draft / _PLAN).write_text(plan.model_dump_json(), "utf-8")
        _finish(name, plan, store, config)


def resume(paths: Sequence[Path], name: str | None, epochs: int | None, config: Config) -> None:
    """Go on with the latest unfinished run that has this name and these paths, where given."""
    store = ModelStore(config.data_folder)
    for unfinished in reversed(store.unfinished()):
        if name not in (None, unfinished):
            continue
        file = store.run_folder(unfinished) / _PLAN
        plan = validate(Plan, parse_json(file.read_text("utf-8"), str(file)), str(file))
        if paths and plan.paths != [locate(path).resolve() for path in paths]:
            continue
        if epochs not in (None, plan.settings.epochs):
            raise UserError(
                f"{unfinished} was started for {plan.settings.epochs} epochs, which fixed its "
                "learning rates. Leave out --epochs, or start a new run."
            )
        with store.claim(unfinished):
            logger.info("Resuming %s with the data and settings it started with.", unfinished)
            _finish(unfinished, plan, store, config)
        return
    raise UserError(
        "There is no such unfinished run. `bot models` lists them; to start a new one, leave out "
        "--resume."
    )


def _finish(name: str, plan: Plan, store: ModelStore, config: Config) -> None:
    folder = store.model_folder(name)
    try:
        if not folder.exists():  # it does if the run was stopped after saving
            checkpoint = store.run_folder(name) / "checkpoint.pt"
            run(plan, choose_device(config.device), checkpoint, folder)
        for line in compare(plan, folder, config):
            print(line)
    except KeyboardInterrupt:
        logger.warning("Stopped; the current model is unchanged. `bot train --resume` goes on.")
        raise
    store.use(name)
    shutil.rmtree(store.run_folder(name))
    print(f"\n{name} is now the current model; `bot models rollback` undoes that.")
    print(f"Loss plot: {folder / LOSS_PLOT}")
