"""Chat in a terminal, or through pipes."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterator

from bot import Bot, UserError
from bot.files import input_lines
from bot.text import clean

_NOTHING_YET = "Nothing has been said yet."
_SHOWN_CANDIDATES = 10
_REASONS = {
    "model": "The best candidates and their scores:",
    "unreadable": "That was a fallback line: the message has no words that this model can read.",
    "no_reply": "That was a fallback line: no candidate was good enough.",
    "fixed": "That is the config's fixed reply to: {}",
    "taught": "That reply was taught for: {}",
    "trained": "That is your corpus's reply to: {}",
}


def _help(bot: Bot) -> str:
    lines = [f"{name:<8} {summary}" for name, summary in _SUMMARIES.items()]
    return "\n".join([*lines, "exit     Leave (or Ctrl-D)"])


def _reset(bot: Bot) -> str:
    bot.reset()
    return "The conversation is forgotten."


def _retry(bot: Bot) -> str:
    return bot.retry() or _NOTHING_YET


def _why(bot: Bot) -> str:
    if not (reply := bot.why()):
        return _NOTHING_YET
    lines = [_REASONS[reply.source].format(reply.request)]
    for text, score, flaws in reply.candidates[:_SHOWN_CANDIDATES]:
        notes = ["recalled"] * (text in reply.recalled) + list(flaws)
        columns = ["     -" if score is None else f"{score:6.2f}", text]
        if verdict := reply.verdicts.get(text):
            columns.insert(1, "O {:4.0%} T {:4.0%} X {:4.0%}".format(*verdict))
        lines.append("  ".join(columns + [f"({', '.join(notes)})"] * bool(notes)))
    return "\n".join(lines)


def _good(bot: Bot) -> str:
    return f"Saved: {bot.vote(good=True)}"


def _bad(bot: Bot) -> str:
    return f"Saved: {bot.vote(good=False)}"


def _taught(bot: Bot) -> str:
    return bot.notebook.listing()


def _undo(bot: Bot) -> str:
    return f"Removed: {bot.notebook.remove()}"


_COMMANDS: dict[str, tuple[Callable[[Bot], str], str]] = {
    "/help": (_help, "Show the commands"),
    "/reset": (_reset, "Forget this conversation"),
    "/retry": (_retry, "Answer the last message differently"),
    "/why": (_why, "Show the last reply's candidates and scores"),
    "/good": (_good, "Keep the last reply for that message"),
    "/bad": (_bad, "Never give the last reply to that message again"),
    "/taught": (_taught, "List what was taught and voted on"),
    "/undo": (_undo, "Take back the last of those"),
}
_SUMMARIES = {name: summary for name, (_, summary) in _COMMANDS.items()} | {
    "/teach": "Followed by a reply, correct the last one"
}


def chat(bot: Bot) -> None:
    """Answer lines until `exit` or the end of input. Piped, each gets exactly one line back."""
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    for line in filter(str.strip, _typed_lines() if interactive else input_lines()):
        if _as_command(line) in ("exit", "/exit"):
            return
        answer = _obey(bot, line, interactive) or bot.reply(line)
        if interactive:
            print("bot>", answer.replace("\n", "\n     "))
        else:
            print(answer.replace("\n", " | "), flush=True)


def _as_command(text: str) -> str:
    return clean(text[:100]).lower()  # so that full-width letters work too


def _obey(bot: Bot, line: str, interactive: bool) -> str | None:
    """Carry `line` out, if it is a command."""
    first, *rest = line.split(maxsplit=1)
    command = _as_command(line)
    try:
        if _as_command(first) == "/teach":
            return f"Saved: {bot.teach(''.join(rest))}"
        if command in _COMMANDS:
            return _COMMANDS[command][0](bot)
    except (UserError, OSError) as error:  # the talk goes on
        return f"Nothing was changed. {error}"
    if interactive and re.fullmatch("/[a-z]+", command):
        return f"There is no command {command}. Try /help."
    return None


def _typed_lines() -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import ConditionalCompleter, WordCompleter
    from prompt_toolkit.filters import Condition

    session: PromptSession[str] = PromptSession(
        "you> ",
        completer=ConditionalCompleter(
            WordCompleter(list(_SUMMARIES), meta_dict=_SUMMARIES, sentence=True),
            Condition(lambda: session.default_buffer.text.startswith("/")),
        ),
        reserve_space_for_menu=len(_SUMMARIES) + 1,
    )
    print("Say something in Japanese or English. /help lists the commands; Ctrl-D leaves.")
    with contextlib.suppress(EOFError):
        while True:
            with contextlib.suppress(KeyboardInterrupt):  # as in a shell, Ctrl-C drops the line
                yield session.prompt()
