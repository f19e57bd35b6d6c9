"""Reports a new model's figures and replies, beside those of the base it was tuned from."""

from collections.abc import Iterator

from bot.config import Config
from bot.evaluation import FIGURES, evaluate
from bot.manager import Bot
from bot.training.plan import Plan
from bot.writing.writer import Writer
from seq2seq.model_files import ModelFolder


def compare(
    plan: Plan, base: ModelFolder | None, trained: ModelFolder, config: Config
) -> Iterator[str]:
    if plan.record.text:
        if plan.lessons.validation:
            bits = Writer(trained.load_model(), plan.record.text).bits_per_char(
                plan.lessons.validation
            )
            yield f"Held-out text: {bits:.3f} bits/char"
        return
    folders = {"before": base, "after": trained} if base else {"after": trained}
    scores = [evaluate(each.load_model(), plan.lessons.showcase) for each in folders.values()]
    kind = "held-out" if plan.lessons.validation else "training"
    yield f"\nBits/char on {len(plan.lessons.showcase)} {kind} dialogues (lower is likelier)"
    yield " " * 24 + "".join(f"{label:>8}" for label in folders)
    for key, title in FIGURES.items():
        if key in scores[0]:
            yield f"  {title:<22}" + "".join(f"{score[key]:8.2f}" for score in scores)
    bots = {
        label: Bot(config.model_copy(update={"model": str(folder.path)}), seed=0)
        for label, folder in folders.items()
    }
    for prompt in plan.prompts():
        yield f"\n{prompt}"
        for label, bot in bots.items():
            yield f"  {label + ':':<7} {bot.reply_to([prompt])}"
