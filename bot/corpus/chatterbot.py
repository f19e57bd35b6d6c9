"""Reads ChatterBot's YAML. Its nodes, unlike its values, know their line and keep `No` text."""

import yaml

from bot.corpus.skipped import Found, Skipped, dialogue_at
from bot.files import yaml_nodes


def read_conversations(text: str, where: str) -> Found:
    for document in yaml_nodes(text, where):
        for key, listed in document.value if isinstance(document, yaml.MappingNode) else ():
            if str(key.value).lower() == "conversations" and isinstance(listed, yaml.SequenceNode):
                for conversation in listed.value:
                    yield from _read(conversation, where)


def _read(conversation: yaml.Node, where: str) -> Found:
    line = conversation.start_mark.line + 1
    if not isinstance(conversation, yaml.SequenceNode):
        yield Skipped(where, line, "not a list of texts")
    elif not all(isinstance(turn, yaml.ScalarNode) for turn in conversation.value):
        yield Skipped(
            where, line, "a turn is not text; put quotes around one with `: ` or brackets"
        )
    else:
        yield dialogue_at(where, line, [turn.value.strip() for turn in conversation.value])
