"""Decodes and validates the files that users give us, naming the place of any fault."""

import difflib
import json
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from seq2seq.errors import UserError

if TYPE_CHECKING:
    import yaml

MAX_NESTING = 100
MAX_ALIASES = 30  # each can multiply a document's size
MAX_LINE_CHARACTERS = 1_000_000

Schema = TypeVar("Schema", bound=BaseModel)


def decode_text(content: bytes, where: str, others: Sequence[str] = ()) -> str:
    import charset_normalizer

    # Without the list, short Japanese files are misread. Nothing is valid UTF-8 by chance.
    encodings = ["utf_8", "utf_16", "cp932", "euc_jp", "cp1252", *others]
    matches = charset_normalizer.from_bytes(content, cp_isolation=encodings, threshold=10)
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None:
        raise UserError(f"{where} is not text in a known encoding. Save it as UTF-8.")
    return str(match)


def input_lines() -> Iterator[str]:
    while line := sys.stdin.readline(MAX_LINE_CHARACTERS + 1):
        if len(line.removesuffix("\n")) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"A line of the input is past the limit of {MAX_LINE_CHARACTERS:,} characters."
            )
        yield line


def parse_json(text: str, where: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError as error:
        raise UserError(f"{where} is not valid JSON: it nests too deeply.") from error
    except ValueError as error:
        # In a single line, the parser's own "line 1" would contradict `where`.
        fault = str(error) if "\n" in text.strip() else str(error).replace("line 1 ", "")
        raise UserError(f"{where} is not valid JSON: {fault}. Correct or remove it.") from error


def parse_yaml(content: bytes, where: str) -> Any:
    """Leave `No`, `10:30` and `024` as text: the schema knows what is a number, YAML guesses."""
    import yaml

    class TextConstructor(yaml.constructor.SafeConstructor):
        pass

    for kind in ("bool", "int", "float", "timestamp"):
        TextConstructor.add_constructor(f"tag:yaml.org,2002:{kind}", lambda _, node: node.value)
    documents = yaml_nodes(decode_text(content, where), where)
    try:
        return TextConstructor().construct_document(documents[0]) if documents else None
    except yaml.YAMLError as error:
        raise _not_yaml(where, error) from error


def yaml_nodes(text: str, where: str) -> list["yaml.Node"]:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        depth = aliases = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if aliases > MAX_ALIASES:
                raise ValueError(f"it has more than {MAX_ALIASES} aliases")
            if depth > MAX_NESTING:  # the C loader would overflow its stack
                raise ValueError(f"it nests deeper than {MAX_NESTING} levels")
        return list(yaml.compose_all(text, loader))
    except (yaml.YAMLError, ValueError) as error:
        raise _not_yaml(where, error) from error


def _not_yaml(where: str, error: Exception) -> UserError:
    return UserError(f"{where} is not valid YAML. Correct it:\n{error}")


def validate(schema: type[Schema], data: Any, where: str) -> Schema:
    """Build `schema` from `data`, or say which keys are wrong and what would be right."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        faults = [_explain(schema, dict(fault)) for fault in error.errors()[:5]]
        raise UserError(f"Correct {where}: " + " ".join(faults)) from error


def _explain(schema: type[BaseModel], fault: dict[str, Any]) -> str:
    key = ".".join(map(str, fault["loc"])) or "the top level"
    if fault["type"] == "extra_forbidden":
        return f"unknown key `{key}`; the nearest is `{_nearest_key(key, _keys(schema))}`."
    if fault["type"] == "missing":
        return f"`{key}` is missing."
    problem = fault["msg"].removeprefix("Input ").removeprefix("Value error, ")
    if fault["type"] == "model_type":
        problem = "should hold keys and values"
    elif fault["type"] == "literal_error":
        choices = fault["ctx"]["expected"].split("'")[1::2]
        problem += f"; the nearest is '{_nearest(str(fault['input']), choices)}'"
    return f"`{key}` is {fault['input']!r:.40}, but {problem}."


def _keys(schema: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in schema.model_fields.items():
        keys.append(name)
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            keys += [f"{name}.{key}" for key in _keys(field.annotation)]
    return keys


def _nearest_key(key: str, keys: list[str]) -> str:
    """Prefer the same name in another section: a key is misplaced as often as misspelt."""
    namesakes = [each for each in keys if each.split(".")[-1] == key.split(".")[-1]]
    return _nearest(key, namesakes or keys)


def _nearest(word: str, choices: list[str]) -> str:
    return difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0)[0]
