"""Reads ChatterBot's YAML. Its nodes, unlike its values, know their line and keep `No` text."""

import re

import yaml

from bot.corpus.skipped import Found, Skipped, dialogue_at
from bot.files import yaml_nodes
from bot.text import split_lines


def read_conversations(text: str, where: str) -> Found:
    lines = split_lines(text)
    for document in yaml_nodes(text, where):
        for key, listed in document.value if isinstance(document, yaml.MappingNode) else ():
            if str(key.value).lower() == "conversations" and isinstance(listed, yaml.SequenceNode):
                for conversation in listed.value:
                    yield from _read(conversation, lines, where)


def _read(conversation: yaml.Node, lines: list[str], where: str) -> Found:
    line = conversation.start_mark.line + 1
    if not isinstance(conversation, yaml.SequenceNode):
        yield Skipped(where, line, "not a list of texts")
    elif not all(isinstance(turn, yaml.ScalarNode) for turn in conversation.value):
        yield Skipped(
            where, line, "a turn is not text; put quotes around one with `: ` or brackets"
        )
    elif any(_is_cut(turn, lines) for turn in conversation.value):
        yield Skipped(
            where, line, "YAML takes what follows ` #` for a comment; put quotes around it"
        )
    else:
        yield dialogue_at(where, line, [turn.value.strip() for turn in conversation.value])


def _is_cut(turn: yaml.ScalarNode, lines: list[str]) -> bool:
    rest = "".join(lines[turn.end_mark.line : turn.end_mark.line + 1])[turn.end_mark.column :]
    return not turn.style and bool(re.match(r" #\S", rest))
