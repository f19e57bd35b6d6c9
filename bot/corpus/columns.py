"""Tells from a column's or a key's name what it holds."""

import re
from typing import Literal

from bot.text import clean

Role = Literal["request", "response", "speaker", "line"]

_NAMES: dict[Role, str] = {
    "request": "request|question|q|input|prompt|query|instruction|user|human|customer|"
    "質問|問い?|設問|問い?合わ?せ|入力|ユーザー?|お客様|リクエスト|クエスチョン",
    "response": "response|answer|a|output|reply|replies|completion|bot|assistant|"
    "回答|解答|答え?|応答|返答|返事|返信|出力|ボット|レスポンス|アンサー",
    "speaker": "speaker|character|name|role|sender|送信者|話者|発言者|名前|キャラ(?:クター)?名?",
    "line": "line|text|utterance|message|content|メッセージ|内容|本文|セリフ|せりふ|台詞|発言|発話",
}
_BEFORE = (
    "user|customer|bot|faq|sample|expected|your|our|"
    "よくある|想定|模範|お客様(?:から)?の|ユーザー?の?|ボットの?"
)
_AFTER = "s|text|message|utterance|内容|文|例|欄|事項|本文|発話|発言"
_PATTERNS = {
    role: re.compile(f"(?:{_BEFORE})?[おご]?(?:{names})(?:{_AFTER})?")
    for role, names in _NAMES.items()
}
_DECORATION = re.compile(r"(?<=\w) ?\(.*\)|^[qa] ?[.:)]|[\W_]")
_LONGEST_NAME = 40


def role_of(name: str) -> Role | None:
    if len(name) > _LONGEST_NAME or name.endswith(("?", "？")):
        return None
    bare = _DECORATION.sub("", clean(name).lower())
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(bare)), None)
