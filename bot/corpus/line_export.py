"""Reads a LINE talk history, as the iOS, Android and desktop apps export it."""

import contextlib
import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from bot.corpus.skipped import Found, Skipped
from bot.corpus.transcripts import Casting, Said, join_talk
from bot.text import split_lines

_PAUSE_MINUTES = 6 * 60  # a longer silence ends a dialogue
_WEEKDAY = r"\(?(?:[月火水木金土日](?:曜日?)?|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\.?)\)?"
_NUMBERS = r"[RH]?(\d{1,4})[/.年-](\d\d?)[/.月-](\d{1,4})日?"
_DATE = re.compile(rf"(?:{_NUMBERS} ?{_WEEKDAY}|{_WEEKDAY},? {_NUMBERS})\s*")
_MESSAGE = re.compile(r"(?i)(午[前後]|[ap]m)? ?(\d\d?):(\d\d)(?:[ \u202f]?([ap]m))?([\t ])(.*)")
_MEDIA = (
    "スタンプ|写真|画像|動画|ファイル|ボイスメッセージ|連絡先|プレゼント|アルバム|ノート|位置情報|投票|イベント|"
    "(?:Sticker|Photo|Video|Album|Note)s?|File|Voice message|Contact|Gift|Location|Poll|Event"
)
_CALL = (
    r"通話時間 ?[\d:]+|不在着信|通話に応答がありませんでした。?|通話をキャンセルしました。?|"
    r"Call time [\d:]+|Missed call|Canceled call|No answer"
)
_NOT_TEXT = re.compile(rf"(?s)\[(?:{_MEDIA})\].*|☎.*(?:通話|着信|[Cc]all|answer).*|{_CALL}")
_DESKTOP_MEDIA = re.compile(_MEDIA)
_DESKTOP_NOTICE = re.compile(
    r".*(?:送信を取り消しました|グループ[にをの].{0,8}しました|が.+を招待しました|通話が.{2,4}ました|"
    r"unsent a message|(?:joined|left) the (?:group|chat))[。.]?"
)
_QUOTED = re.compile(r'[^\t]*\t[^\t]*\t"(?:[^"]|"")*"(?=\n|$)')  # how iOS writes several lines
_TITLE = re.compile(r"\s*(?:\[LINE\]|保存日時|Saved on)")


class _Entry(NamedTuple):
    line: int
    days: frozenset[int]  # each day that its date could mean: 05/01/2026 is two
    minute: int
    lines: list[str]  # the first starts with the sender


def is_export(text: str) -> bool:
    lines = list(filter(str.strip, split_lines(text[:2000])))
    pairs = pairwise(lines[:6])
    return any(_DATE.fullmatch(date) and _MESSAGE.match(message) for date, message in pairs)


def read_export(text: str, where: str, casting: Casting) -> Found:
    lines = split_lines(text)
    start = next(at for at, line in enumerate(lines) if _DATE.fullmatch(line))
    for number, line in enumerate(lines[:start], 1):
        if line.strip() and not _TITLE.match(line):
            yield Skipped(where, number, "before the first date")
    separator = next(filter(None, map(_MESSAGE.match, lines[start:])))[5]
    entries = list(_entries(lines, separator))
    names = None
    if separator == " ":
        entries = _without_timetables(entries)
        names = _desktop_names(entries, casting.speaker)
    talks: list[list[Said]] = []
    previous = None
    for entry in entries:
        if not (said := _said(entry, names)):
            yield Skipped(where, entry.line, "a sticker, photo, call or notice")
            continue
        if not previous or _minutes_between(previous, entry) > _PAUSE_MINUTES:
            talks.append([])
        talks[-1].append(said)
        previous = entry
    for talk in talks:
        yield from casting.dialogues(where, join_talk(where, talk))


def _entries(lines: list[str], separator: str) -> Iterator[_Entry]:
    days, entry, quoted_to = None, None, 0
    for number, line in enumerate(lines, 1):
        date, found = _DATE.fullmatch(line), _MESSAGE.match(line)
        is_apart = not (entry and lines[number - 2].strip()) or _MESSAGE.match(
            "".join(lines[number : number + 1])
        )
        if number > quoted_to and date and is_apart:
            days = _days(*map(int, filter(None, date.groups())))
        elif number > quoted_to and days is not None and found and found[5] == separator:
            if entry:
                yield entry
            half, hour = (found[1] or found[4] or "").lower(), int(found[2])
            hour = hour % 12 + 12 * (half in ("午後", "pm")) if half else hour
            entry = _Entry(number, days, 60 * hour + int(found[3]), [found[6]])
            if '\t"' in line and (
                quoted := _QUOTED.match("\n".join(lines[number - 1 : number + 50]))
            ):
                quoted_to = number + quoted[0].count("\n")
        elif entry:
            entry.lines.append(line)
    if entry:
        yield entry


def _without_timetables(entries: list[_Entry]) -> list[_Entry]:
    """On the desktop, `12:00 渋谷` inside a message looks like a new one, but from nobody known."""
    senders = Counter(entry.lines[0].split(" ")[0] for entry in entries)
    is_talk_of_two = sum(count > 1 for count in senders.values()) == 2
    kept: list[_Entry] = []
    for entry in entries:
        first = entry.lines[0]
        is_stranger = is_talk_of_two and senders[first.split(" ")[0]] == 1
        if kept and is_stranger and not _DESKTOP_NOTICE.fullmatch(first):
            time = "{}:{:02}".format(*divmod(entry.minute, 60))
            kept[-1].lines.extend([f"{time} {first}", *entry.lines[1:]])
        else:
            kept.append(entry)
    return kept


def _days(first: int, second: int, third: int) -> frozenset[int]:
    days = set()
    for order in ((first, second, third), (third, first, second), (third, second, first)):
        with contextlib.suppress(ValueError):
            days.add(datetime.date(*order).toordinal())
    return frozenset(days)


def _minutes_between(earlier: _Entry, later: _Entry) -> int:
    gaps = (day - before for day in later.days for before in earlier.days if day >= before)
    return 24 * 60 * min(gaps, default=2) + later.minute - earlier.minute


def _desktop_names(entries: list[_Entry], speaker: str | None) -> list[str]:
    """Return the senders, longest first. Only a space ends a name, and it may hold some."""
    openings = defaultdict[str, list[list[str]]](list)
    for entry in entries:
        if not _DESKTOP_NOTICE.fullmatch(entry.lines[0]):
            words = entry.lines[0].split(" ")
            openings[words[0]].append(words[:-1])
    names: list[str] = []
    for first, lists in openings.items():
        shared = takewhile(lambda words: len(set(words)) == 1, zip(*lists, strict=False))
        name = " ".join(words[0] for words in shared) if len(lists) > 1 else first
        seconds = Counter(" ".join(words[:2]) for words in lists)
        is_surname = len(openings) == 1 and len(seconds) == 2  # both people have it
        names += seconds if is_surname else [first if first == speaker else name or first]
    return sorted({*names, *filter(None, [speaker])}, key=len, reverse=True)


def _said(entry: _Entry, names: list[str] | None) -> Said | None:
    whole = "\n".join(map(str.rstrip, entry.lines)).rstrip()
    if names is None:
        name, _, text = whole.partition("\t")
    elif _DESKTOP_NOTICE.fullmatch(whole):
        return None
    else:
        name = next((each for each in names if whole.startswith(f"{each} ")), whole)
        text = whole.removeprefix(name).strip()
        text = "" if _DESKTOP_MEDIA.fullmatch(text) else text
    if "\n" in text and text[0] == text[-1] == '"':  # iOS quotes a message of several lines
        text = text[1:-1].replace('""', '"')
    is_text = name and text.strip() and not _NOT_TEXT.fullmatch(text)
    return Said(entry.line, name.strip(), text.strip()) if is_text else None
