"""Chat in a terminal, or through pipes."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterator

from bot import Bot
from bot.text import clean

_NOTHING_YET = "Nothing has been said yet."
_SHOWN_CANDIDATES = 10
_FALLBACK_REASONS = {
    "unreadable": "That was a fallback line: the message has no words that this model can read.",
    "no_reply": "That was a fallback line: no candidate was good enough.",
}


def _help(bot: Bot) -> str:
    lines = [f"{name:<7} {summary}" for name, (_, summary) in _COMMANDS.items()]
    return "\n".join([*lines, "exit    Leave (or Ctrl-D)"])


def _reset(bot: Bot) -> str:
    bot.reset()
    return "The conversation is forgotten."


def _retry(bot: Bot) -> str:
    return bot.retry() or _NOTHING_YET


def _why(bot: Bot) -> str:
    if not (reply := bot.why()):
        return _NOTHING_YET
    lines = [_FALLBACK_REASONS.get(reply.source, "The best candidates and their scores:")]
    for text, score, flaws in reply.candidates[:_SHOWN_CANDIDATES]:
        notes = ["recalled"] * (text in reply.recalled) + list(flaws)
        columns = ["     -" if score is None else f"{score:6.2f}", text]
        if verdict := reply.verdicts.get(text):
            columns.insert(1, "O {:4.0%} T {:4.0%} X {:4.0%}".format(*verdict))
        lines.append("  ".join(columns + [f"({', '.join(notes)})"] * bool(notes)))
    return "\n".join(lines)


_COMMANDS: dict[str, tuple[Callable[[Bot], str], str]] = {
    "/help": (_help, "Show the commands"),
    "/reset": (_reset, "Forget this conversation"),
    "/retry": (_retry, "Answer the last message differently"),
    "/why": (_why, "Show the last reply's candidates and scores"),
}


def chat(bot: Bot) -> None:
    """Answer lines until `exit` or the end of input. Piped, each gets exactly one line back."""
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    for line in filter(str.strip, _typed_lines() if interactive else sys.stdin):
        # Cleaning lets a command typed in full-width letters work too.
        command = clean(line[:100]).lower()
        if command in ("exit", "/exit"):
            return
        if command in _COMMANDS:
            answer = _COMMANDS[command][0](bot)
        elif interactive and re.fullmatch("/[a-z]+", command):
            answer = f"There is no command {command}. Try /help."
        else:
            answer = bot.reply(line)
        if interactive:
            print("bot>", answer.replace("\n", "\n     "))
        else:
            print(answer.replace("\n", " | "), flush=True)


def _typed_lines() -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import ConditionalCompleter, WordCompleter
    from prompt_toolkit.filters import Condition

    summaries = {name: summary for name, (_, summary) in _COMMANDS.items()}
    session: PromptSession[str] = PromptSession(
        "you> ",
        completer=ConditionalCompleter(
            WordCompleter(list(summaries), meta_dict=summaries, sentence=True),
            Condition(lambda: session.default_buffer.text.startswith("/")),
        ),
        reserve_space_for_menu=len(summaries) + 1,
    )
    print("Say something in Japanese or English. /help lists the commands; Ctrl-D leaves.")
    with contextlib.suppress(EOFError):
        while True:
            with contextlib.suppress(KeyboardInterrupt):  # as in a shell, Ctrl-C drops the line
                yield session.prompt()
