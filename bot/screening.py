"""Finds obscenities and contact details."""

import functools
import re

from bot.blocklist import Blocklist
from bot.text import REDACTED, clean

_ABUSE = (
    "死ね",
    "殺すぞ",
    "消えろ",
    "ブス",
    "デブ",
    "クズ",
    "ちんこ",
    "ちんぽ",
    "まんこ",
    "セックス",
)
_OBSCENE = re.compile(
    r"(?ia)\b(?:(?<!maine )coon|homo(?! sapiens)|negro(?:es)?|dyke|chink|midget|spaz|spastic|cunt|"
    r"twat|whore|slut(?:ty)?|bitch\w*|\w*fuck\w*|(?:bull)?shit(?:ty)?|asshole|pussy|cocksucker|"
    r"blowjob)[sz]?\b"
)
_GAP = "[-‐‑‒–—―−ー・〜~/.() ]{0,3}"
_DOMAINS = "com|org|net|edu|gov|io|jp|info|biz|uk|app|dev|xyz|tokyo"
_CONTACT = re.compile(
    r"(?ia)(?<![\w.+-])[\w.+-]{1,64}@[^\s.@]{1,63}\.[\w.-]+"  # e-mail
    r"|\b[a-z]{2,8}://(?:[^\s/]{1,63}\.\w|[!-~])[!-~]*|\bwww\.\w[!-~]+"
    rf"|\b(?:[\w-]{{1,63}}\.){{1,4}}(?:(?:{_DOMAINS})\b|[a-z]{{2,6}}/)[!-~]*"
    rf"|(?<!\d)(?<!\d[:/-])\(?[+0](?:{_GAP}\d){{9,14}}(?!:?\d)"  # telephone
    r"|\d{1,2}丁目\d{1,3}(?:[-番]\d{1,4}){0,2}|(?<=[㐀-鿿])\d{1,2}-\d{1,3}-\d{1,4}"  # street
    r"|(?<!\d)\(?\d{3}[-.) ]{0,2}\d{3}[-. ]?\d{4}(?!\d)"
    r"|(?<![\d-])(?!(?:19|20)\d\d-|\d*0-\d*00)\d{3,4}-\d{4}(?![\d-])"  # not years or prices
)


def is_obscene(text: str) -> bool:
    return bool(_OBSCENE.search(text)) or _slurs_and(_ABUSE).blocks(text)


@functools.cache
def _slurs_and(words: tuple[str, ...]) -> Blocklist:
    return Blocklist(words)


def has_contact(text: str) -> bool:
    return bool(_CONTACT.search(text))


def mask_contacts(text: str) -> str:
    """A masked turn is never learned or said. Text with nothing to mask is left as it is."""
    masked, count = _CONTACT.subn(REDACTED, clean(text))
    return masked if count else text


def screened(text: str) -> str:
    """Mask what the bot must not pick up from a public corpus."""
    text = _OBSCENE.sub(REDACTED, clean(mask_contacts(text)))
    return REDACTED if _slurs_and(()).blocks(text) else text
