"""One `bot train`: plan or resume a run, carry it out, and make the result current."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bot.answers import updated
from bot.config import Config
from bot.corpus.loading import locate
from bot.corpus.summary import load_and_tell
from bot.files import parse_json, validate
from bot.language import chat_language
from bot.recall import ANSWERS, read_exchanges
from bot.store import BASES, ModelStore, language_served, name_of
from bot.taught import Notebook
from bot.teaching import Teaching
from bot.training.comparison import compare
from bot.training.plan import Plan, Wishes, language_of_corpora, plan_from_scratch, plan_tuning
from bot.training.run import assist, run
from seq2seq import cluster
from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.hardware import choose_device
from seq2seq.model_files import LOSS_PLOT, MANIFEST, ModelFolder
from seq2seq.training import DivergedError

logger = logging.getLogger(__name__)

_PLAN = "plan.json"
_BASE_COPY = "base"


def leads(config: Config) -> bool:
    """Join the other processes of a `torchrun`. All but the first train here, and are then done."""
    device = choose_device(config.device)  # this also refuses a missing one before the slow part
    cluster.join(device)
    if cluster.rank():
        assist(device)
    return not cluster.rank()


def start(paths: Sequence[Path], wishes: Wishes, config: Config) -> None:
    store = ModelStore(config.data_folder)
    corpora = load_and_tell(paths, config, wishes.speaker, for_training=True)
    taught = Teaching.of(Notebook(config.data_folder).lessons()).dialogues()
    with store.claim_new(wishes.name, corpora[0].name) as name:
        if wishes.mode == "tune":
            base = store.open(wishes.base or BASES[chat_language(language_of_corpora(corpora))])
            language_served(base)  # refuse a text model
            begin(name, plan_tuning(corpora, taught, base, config, wishes), base, config)
        else:
            plan = plan_from_scratch(corpora, taught, config, classic=wishes.mode == "classic")
            begin(name, plan, None, config)


def begin(name: str, plan: Plan, base: ModelFolder | None, config: Config) -> None:
    """Start the run, whose `name` the caller has claimed."""
    store = ModelStore(config.data_folder)
    for stale in store.drop_stale_runs():
        logger.info("Removed the old unfinished run %s.", stale)
    with staged(store.run_folder(name)) as draft:
        draft.mkdir()
        (draft / _PLAN).write_text(plan.model_dump_json(), "utf-8")
        if base:  # the original may be removed or upgraded before the run is resumed
            (draft / _BASE_COPY).mkdir()
            for file in base.manifest.sha256.keys() - {LOSS_PLOT}:
                (draft / _BASE_COPY / file).write_bytes(base.read(file))
            shutil.copyfile(base.path / MANIFEST, draft / _BASE_COPY / MANIFEST)
    _finish(name, plan, store, config)


def resume(paths: Sequence[Path], name: str | None, epochs: int | None, config: Config) -> None:
    """Go on with the latest unfinished run that has this name and these paths, where given."""
    store = ModelStore(config.data_folder)
    for unfinished in reversed(store.unfinished()):
        if name not in (None, unfinished):
            continue
        file = store.run_folder(unfinished) / _PLAN
        plan = validate(Plan, parse_json(file.read_text("utf-8"), str(file)), str(file))
        if paths and plan.sources != [locate(path).resolve().as_uri() for path in paths]:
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
    work, folder = store.run_folder(name), store.model_folder(name)
    base = ModelFolder(work / _BASE_COPY) if (work / _BASE_COPY).exists() else None
    try:
        if not folder.exists():  # it does if the run was stopped after saving
            run(plan, base, choose_device(config.device), work / "checkpoint.pt", folder)
        print(*compare(plan, base, ModelFolder(folder), config), sep="\n")
    except DivergedError:
        shutil.rmtree(work)  # resuming would only diverge again
        raise
    except KeyboardInterrupt:
        logger.warning("Stopped; the current model is unchanged. `bot train --resume` goes on.")
        raise
    if plan.record.text:
        print(f"Try `bot text generate --model {name}`.")
    else:
        _make_current(name, plan, store, config)
    shutil.rmtree(work)
    print(f"Loss plot: {folder / LOSS_PLOT}")


def _make_current(name: str, plan: Plan, store: ModelStore, config: Config) -> None:
    with suppress(UserError):  # the model before may be damaged
        before = store.open(language=chat_language(plan.record.language))
        answers = plan.lessons.answers
        if lost := len(updated(read_exchanges(before, ANSWERS), answers)) - len(set(answers)):
            print(
                f"\n{name_of(before)} answered {lost:,} requests that {name} does not. To keep "
                f"them, train on all your files at once, or add --model {name_of(before)}."
            )
    store.use(name)
    language = "Japanese" if plan.record.language == "ja" else "all but Japanese"
    print(f"\n{name} is now the current model for {language}; `bot models rollback` undoes that.")
    if config.model not in (None, name):
        print(f"Chat keeps to {config.model} while `model` or BOT_MODEL names it.")
