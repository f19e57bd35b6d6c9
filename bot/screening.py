"""Finds slurs, obscenities and contact details."""

import re

from bot.text import clean

_OFFENSIVE = re.compile(
    r"(?ia)\b(?:nigg(?:er|a|ah|uh)|negro(?:es)?|(?<!maine )coon|fag(?:g[oi]t)?|dyke|trann(?:y|ie)|"
    r"shemale|retard(?:ed)?|spaz|spastic|midget|kike|spic|wetback|beaner|chink|gook|jap|paki|"
    r"raghead|towelhead|homo(?! sapiens)|cunt|twat|whore|slut(?:ty)?|bitch\w*|\w*fuck\w*|"
    r"(?:bull)?shit(?:ty)?|asshole|pussy|cocksucker|blowjob)[sz]?\b"
    r"|キチガイ|(?<![㐀-鿿])(?:きちがい|気違い|基地外)|ガイジ(?!ン)|池沼|チャンコロ|支那人|穢多|クロンボ|ニガー"
)
_CONTACT = re.compile(
    r"(?ia)\b[\w.+-]{1,64}@[\w-]+\.[\w.-]+"  # e-mail
    r"|https?://[!-~]+|\bwww\.\w[!-~]+|\b[\w-]{1,63}\.(?:com|org|net|edu|io)\b[!-~]*"
    r"|(?<!\d)(?:\+\d{1,3}[ .-]?)?\(?\d{2,4}\)?[ .-]?\d{3,4}[ .-]?\d{4}(?!\d)|\b\d{3}-\d{4}\b"
)


def is_offensive(text: str) -> bool:
    return bool(_OFFENSIVE.search(text))


def screened(text: str) -> str:
    """Put the corpora's name mask over each find. A masked turn is never learned or said."""
    return _OFFENSIVE.sub("**", _CONTACT.sub("**", clean(text)))
