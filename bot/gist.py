"""What a request is about: its content words, in one form however they were put."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.language import has_japanese
from bot.morphemes import Morpheme, morphemes
from bot.text import to_hiragana

_CONTENT = (
    "名詞",
    "動詞",
    "形容詞",
    "形状詞",
    "代名詞",
    "副詞",
    "接頭辞",
    "記号",
    "感動詞",
)
# Ways of asking. Japanese words are UniDic's lemmas.
_EMPTY = set(
    """
    為る 有る 居る 成る 出来る 良い 無い 下さる 教える 頂く 貰う 呉れる 仕舞う 御座る 致す 遣る 言う
    欲しい 願う 知る 済む 御 可能 大丈夫 ok 事 物 方 所 時 場合 様 みたい そう 此れ 其れ 此処 此方
    一寸 あの あのー えーと ねえ 何の 的 さん 達 等 性 もう 未だ 若し 質問 聞く 伺う 構う 平気 感じ
    a an the i me my we us our you your it its this that there here is are am was were be been do
    does did can could may might will would should shall have has had to of for in on at by with
    from about as into and or but if so any some anything something please excuse sorry hi hey
    just possible allow able okay way tell know like want get got s m d re ve ll t don doesn let
    offer available one someone somewhere anywhere kind wondering need guys really exactly
    allowed provide provided being doing going make put use using kinds type types sort
    option options haven isn won not no
    """.split()  # noqa: SIM905
)
# Everyday synonyms in questions to a shop or an office. A line's first word stands for the rest.
_SYNONYMS = """
    料金 値段 価格 幾ら 費用 代金 代 料 金額 金
    無料 只 タダ
    何処 場所
    何時 時間 時刻
    どう 方法 仕方 手順 手続き 如何
    使う 利用 使用
    買う 購入
    売る 販売
    借りる 貸す レンタル 貸し出し 貸し出す
    返す 返却
    変える 変更 変わる
    取り消す 取り消し キャンセル
    止める 停止 止まる
    支払う 支払い 払う 決済
    申し込む 申し込み 申請
    持ち込む 持ち込み
    要る 必要
    見る 確認 確かめる 調べる
    壊れる 故障
    無くす 紛失 無くなる
    消す 削除 消える
    送る 送付 発送 送信
    繋ぐ 繋がる 接続
    子供 子 キッズ
    友達 友人
    休み 休む 定休 休業
    パソコン pc
    スマホ スマートフォン 携帯
    トイレ 手洗い
    煙草 タバコ 喫煙
    家 自宅
    届く 来る
    決まる 決まり ルール 規則
    大きい サイズ
    撮影 撮る
    食べる 食事
    cost price fee charge much rate
    buy purchase
    rent rental hire borrow
    book reserve reservation
    cancel cancellation
    child children kid
    near nearest closest nearby
    where location locate
    when time hour
    pay payment
    toilet restroom bathroom
    what which
    choose pick select
    different another other else
    change amend modify
    big size large
    old age
    far distance
    bag luggage baggage
    bike bicycle
    taxi cab
    fridge refrigerator
    parcel package
    food meal dish
    ill sick
"""
_NEGATION = re.compile(
    r"(?:な(?:い|く|かっ)|ません)(?!ですか|でしょうか|か|の?\?)|n['’]t\b|\b(?:not|cannot)\b"
)
_LABEL = re.compile(
    r"\d+|[月火水木金土日]曜|(?i:mon|tues|wednes|thurs|fri|satur|sun)(?=day)|"
    r"(?<=[^A-Za-z])[A-HJ-Z](?![A-Za-z])|^[A-Z](?=[^\x00-~])"
)
_ASKING = re.compile(r"(?:\?|[すん]か。?)$")
_TELLING = re.compile(
    r"(?:[たるいうだ][よねな]|[ただ]|好き|(?<!たい)です|ます)[。!〜ー]*$|^(?:i|my)\b[^?]*$"
)
_NOT_NEGATION = re.compile(r"す[みい]ません|申し訳\w{0,3}(?:ない|ません)")
_SHORT_PREFIX = re.compile(r"(?<![a-z])([a-z]{1,2})-(?=[a-z])")  # wi-fi, e-mail
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")


class Gist(NamedTuple):
    words: dict[str, str]  # each word's form for comparing, and how it was written
    labels: set[str]  # numbers, weekdays, letters and names: with another, it is another question
    is_negative: bool
    asks: bool
    tells: bool  # a bare keyword does neither


@lru_cache(4096)
def gist_of(text: str) -> Gist:
    """Analyse cleaned `text`."""
    labels = {label.lower() for label in _LABEL.findall(text)}
    text = _SHORT_PREFIX.sub(r"\1", _NOT_NEGATION.sub(" ", text.lower()))
    if has_japanese(text):
        content = [each for each in morphemes(text) if _is_content(each)]
        found = [(each.lemma or each.text, each.text) for each in content]
        labels |= {each.lemma for each in content if each.is_name and each.lemma}
    else:
        found = [(word, word) for word in re.findall(r"[^\W_]+", text)]
    words = {}
    for lemma, written in found:
        if written[0].isalnum() and not {lemma, written} & _EMPTY:
            stem = _stem(written if written.isascii() else lemma)
            words[_STANDS_FOR.get(stem, stem)] = written
    return Gist(
        words, labels, *(bool(sign.search(text)) for sign in (_NEGATION, _ASKING, _TELLING))
    )


def _is_content(word: Morpheme) -> bool:
    return word.kind in _CONTENT or (word.kind == "接尾辞" and word.text in _STANDS_FOR)


def _stem(word: str) -> str:
    if not word.isascii() or not word.isalpha():
        return to_hiragana(word)
    return re.sub(r"(.)\1$", r"\1", _SUFFIX.sub("", word.replace("ies", "y")))


_STANDS_FOR = {
    _stem(word): _stem(line.split()[0]) for line in _SYNONYMS.splitlines() for word in line.split()
}
