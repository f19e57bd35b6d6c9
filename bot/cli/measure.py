"""`bot eval` and `bot detect`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import ConfigFile, CorpusPath, ModelName
from seq2seq.errors import UserError

if TYPE_CHECKING:
    from bot.config import Config
    from bot.dialogue import Dialogue
    from seq2seq.model_files import ModelFolder


def evaluate(
    path: CorpusPath,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    replies: Annotated[int, typer.Option(min=0, help="Answer this many of its messages.")] = 100,
    model: ModelName = None,
    config: ConfigFile = None,
) -> None:
    """Score a model on a corpus, and measure its replies."""
    from bot import Bot, evaluation, load_config
    from bot.corpus.loading import load_for_evaluation
    from bot.record import read_record

    settings = load_config(model=model)
    corpus = load_for_evaluation(path, settings)
    folder = _model_for(corpus.dialogues, settings)
    bot = Bot(settings.model_copy(update={"model": str(folder.path)}), seed=0)
    scores = evaluation.evaluate(folder.load_model(), corpus.dialogues, corpus.background)
    prompts = evaluation.prompts_of(corpus.dialogues, replies)
    scores |= evaluation.measure_replies(prompts, [bot.respond(each) for each in prompts])
    warnings = list(evaluation.diagnose(scores, read_record(folder).language))
    if as_json:
        print(json.dumps({"corpus": corpus.name, **scores, "warnings": warnings}))
        return
    print(f"{corpus.name}: {scores['dialogues']:,} dialogues, {scores['turns']:,} turns scored")
    for key, title in evaluation.FIGURES.items():
        if key in scores:
            print(f"  {title:<22}{scores[key]:6.3f} bits/char")
    if prompts:
        print(f"Replies to {len(prompts):,} of its messages")
    for key, title in evaluation.SHARES.items():
        if key in scores:
            print(f"  {title:<22}{scores[key]:6.0%}")
    checked = " or collapse" if len(prompts) >= evaluation.MIN_REPLIES_TO_DIAGNOSE else ""
    print("\n".join(warnings) or f"The model shows no sign of undertraining{checked}.")


def detect(
    path: CorpusPath,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write labels to.")],
    model: ModelName = None,
    config: ConfigFile = None,
) -> None:
    """Label the breakdowns in dialogue logs."""
    from bot import load_config
    from bot.corpus.loading import load_for_evaluation
    from bot.detection import challenge
    from bot.detection.detector import load_detector
    from bot.listener import Listener
    from bot.store import name_of

    settings = load_config(model=model)
    corpus = load_for_evaluation(path, settings)
    files = challenge.label_files(corpus.dialogues, out)
    folder = _model_for(corpus.dialogues, settings)
    if not (detector := load_detector(folder, Listener.load(folder))):
        raise UserError(
            f"{name_of(folder)} has no detector. Use `--model base-ja` or `--model base-en`, or "
            "train it on a corpus with votes."
        )
    voted = []
    for dialogue, file in zip(corpus.dialogues, files, strict=True):
        labelled = challenge.label(detector, dialogue)
        challenge.write_labels(file, dialogue, labelled)
        voted += [each for each in labelled if each.votes]
    print(f"{corpus.name}: wrote labels for {len(files):,} dialogues to {out}")
    replies = [each for each in voted if not each.opens]
    groups = {"replies": replies, "with openings": voted if voted != replies else []}
    for title, group in groups.items():
        if group:
            figures = (f"{name} {value:.4f}" for name, value in challenge.metrics(group).items())
            print(f"  {title:<14}{len(group):6,} turns: {', '.join(figures)}")


def _model_for(dialogues: Sequence["Dialogue"], config: "Config") -> "ModelFolder":
    from bot.dialogue import texts_of
    from bot.language import chat_language, language_of
    from bot.store import ModelStore

    language = chat_language(language_of(texts_of(dialogues)))
    return ModelStore(config.data_folder).open(config.model, language)
