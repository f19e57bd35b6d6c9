"""The bot's own facts, and the claims that it must not make."""

import re

from bot.config import PersonaSettings
from bot.language import Language, in_language

_PLACEHOLDER = re.compile(rf"\{{({'|'.join(PersonaSettings.model_fields)})\}}")
_RELATIVE = "息子|娘|子供|子ども|夫|旦那|主人|妻|嫁|両親|父|母|兄|姉|弟|妹|孫"
_ENGLISH_RELATIVE = (
    "wife|husband|son|daughter|kid|child|children|mom|mother|dad|father|parent|brother|sister"
)
_HUMAN_CLAIM = re.compile(
    r"(?:^|[、。!]|私は|私も|今年で)[\d一二三四五六七八九十]+[歳才代](?:です|だよ|になりま)(?![かね])"
    rf"|(?:私|僕|うち)の(?:{_RELATIVE})(?![㐀-鿿])"
    rf"|(?:{_RELATIVE})[がも].{{0,3}}(?:います|いるよ)(?![かね])"
    r"|(?:^|[、。!]|私[はも])[^は]{0,12}(?:住んでい?(?:ます|るよ)|(?:在住|出身)(?:です|だよ))(?![かね])"
    r"|私は(?:人間|.{1,2}学生|高校生|主婦|会社員)(?:です|だよ)"
    r"|\bI(?:['’]m| am) (?:\d+\b(?!%| percent)|from [A-Z]|married|(?:a )?human\b)|\bI live in [A-Z]"
    rf"|\b(?:[Mm]y|I have(?! no)(?: \w+)?) (?:{_ENGLISH_RELATIVE})s?\b"
)


def fill_in(text: str, persona: PersonaSettings, language: Language) -> str:
    """Replace {name} and the other placeholders."""
    return _PLACEHOLDER.sub(lambda key: in_language(getattr(persona, key[1]), language)[0], text)


def has_broken_placeholder(text: str) -> bool:
    return bool({"{", "}"} & set(_PLACEHOLDER.sub("", text)))


def claims_a_life(text: str) -> bool:
    """Say whether `text` gives its speaker an age, a family or a home."""
    return bool(_HUMAN_CLAIM.search(text))
