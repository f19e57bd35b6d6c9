import csv
import datetime
import io
import json
import shutil

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import UserError
from bot.corpus.formats import SUFFIXES
from tests.files import read_dialogues, skipped_in, texts_of, write
from tests.support import json_lines, run_bot

PAIRS = [["何時から?", '朝9時、"早め"に; どうぞ'], ["犬もいい?", "No"], ["何席?", "24"]]


def table(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(name, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(name)
    return book


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "rows",
    [
        PAIRS,
        [["店の案内"], [], [" QUESTION ", "Answer"], *PAIRS, ["", ""]],
        [["No", "回答内容", "ご質問", "備考"], *([7, b, a, "x"] for a, b in PAIRS)],
        [["", "Q.質問", "A（回答）"], *(["", *pair] for pair in PAIRS)],
        [[number, *pair] for number, pair in enumerate(PAIRS)],
        [["答え", "見出し"], *(pair[::-1] for pair in PAIRS)],
        [["発話", "応答"], PAIRS[0], ["発話", "応答"], *PAIRS[1:]],
    ],
    ids=["bare", "title", "other columns", "indented", "numbered", "half named", "joined"],
)
def test_a_table_reads_the_same_however_it_was_saved(rows, delimiter, encoding):
    assert texts_of(write("A.CSV", table(rows, delimiter), encoding)) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_western_accents_survive(encoding):
    assert texts_of(write("a.csv", "Café?,It’s £5", encoding)) == [["Café?", "It’s £5"]]


def test_tab_separated_text_need_not_quote():
    assert texts_of(write("a.txt", '"Up"は好き?\tはい, とても\n')) == [
        ['"Up"は好き?', "はい, とても"]
    ]


def test_no_row_is_lost_to_a_lookalike_header_a_stray_quote_or_a_comma():
    assert len(texts_of(write("a.csv", "Who are you?,A bot\nhi,hello"))) == 2
    assert skipped_in(write("a.csv", "問い合わせ,こちらへ\nあ,い")) == [(1, "taken for the header")]
    assert skipped_in(write("a.csv", "q,a,\nあ,い,\nう,9時, 平日\n"))[0][0] == 3
    assert (
        skipped_in(write("a.yml", "conversations:\n- [a, b]\n- - 部屋は?\n  - Room #5"))[0][0] == 3
    )


def test_each_dropped_row_is_told_with_its_line_and_reason():
    write("a.csv", '案内\nq,a\n"二\n行",はい\n返事なし,\n,問いなし\nいくら?,1,000円\n')
    result = run_bot("corpus", "show", "a.csv")
    assert result.stdout == json_lines([["二\n行", "はい"]])
    assert result.stderr.splitlines() == [
        "Read a.csv: 1 dialogues, 1 pairs, in Japanese; 4 rows skipped.",
        "  Skipped a.csv, line 1: above the header",
        "  Skipped a.csv, line 7: too many cells; put quotes around each text",
        "  Skipped a.csv, line 5: no reply",
        "  Skipped a.csv, line 6: no request",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("あ,い,う\nか,き,く\n", "cannot be told apart: it has 3"),
        ("あ\nか\n", "cannot be told apart: it has 1"),
        ("質問,回答,返答\nあ,い,う\n", "回答 and 返答, on line 1"),
        ('q,a\nあ,い\nう,"え\nお,か\n', "line 3, has a quote that is not closed"),
        ("はい,いい?\n" * 5, "questions come second"),
        ('say\t"Hi\nsize\t5"\n', "line 1, has a quote that is not closed"),
        ("質問,回答\n", "holds no dialogue"),
    ],
)
def test_an_unclear_table_names_the_cause(content, message):
    with pytest.raises(UserError, match=message):
        read_dialogues(write("a.csv", content))


def test_a_workbook_reads_as_excel_shows_it():
    values = [
        24,
        0.1,
        1500,
        datetime.time(9, 30),
        datetime.datetime(2026, 5, 1),
        True,
        "同じ",
        None,
    ]
    book = workbook("a.xlsx", [["メモ"]], [["質問", "回答"], *(["何?", each] for each in values)])
    sheet = book.worksheets[-1]
    sheet["B3"].number_format, sheet["B4"].number_format = "0%", '"¥"#,##0;[Red]"¥"\\-#,##0'
    sheet.merge_cells("B8:B9")
    book.save("a.xlsx")
    shown = ["24", "10%", "¥1,500", "09:30", "2026-05-01", "TRUE", "同じ", "同じ"]
    assert [reply for _, reply in texts_of("a.xlsx")] == shown
    assert skipped_in("a.xlsx") == [(None, "no header that names a request and a response")]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (600001, "000\\-0000", "060-0001"),
        (2.5, "0", "3"),
        (0.5, "# ?/?", "0.5"),
        (5, 'General"円"', "5円"),
    ],
)
def test_number_formats_keep_the_value(value, number_format, shown):
    book = workbook("a.xlsx", [["何?", value]], [["何?", "古い"]])
    book.worksheets[1]["B1"].number_format, book.worksheets[2].sheet_state = number_format, "hidden"
    book.save("a.xlsx")
    assert texts_of("a.xlsx") == [["何?", shown]]


def test_a_workbook_with_a_far_cell_is_refused_quickly():
    book = workbook("a.xlsx", PAIRS)
    book.worksheets[-1]["XFD1048576"] = "x"
    book.save("a.xlsx")
    with pytest.raises(UserError, match="spans more than"):
        read_dialogues("a.xlsx")


@pytest.mark.parametrize(
    ("requests", "responses", "expected"),
    [
        ("猫 が 好き です\r\nWi - Fi は ?\n", "私 も です\nFree WiFi が 1 , 000 円 です", None),
        ("猫が好きです\nWi-Fiは?\n\n", "私もです\nFree WiFiが1,000円です", None),
        ("how are you ?", "i 'm fine , thanks .", [["how are you?", "i'm fine, thanks."]]),
    ],
)
def test_parallel_files_pair_up_word_split_or_not(requests, responses, expected):
    expected = expected or [["猫が好きです", "私もです"], ["Wi-Fiは?", "Free WiFiが1,000円です"]]
    files = write("p/Request.txt", requests), write("p/response.txt", responses, "utf-16")
    assert texts_of("p") == expected
    assert run_bot("corpus", "show", *files).stdout == json_lines(expected)


def test_parallel_files_must_be_equally_long_and_both_there():
    with pytest.raises(UserError, match=r"no response\.txt beside it"):
        read_dialogues(write("request.txt", "あ\nい\n"))
    with pytest.raises(UserError, match=r"has 2 lines, but response\.txt has 1"):
        read_dialogues(write("response.txt", "う\n"))


def test_chatterbot_yaml_keeps_every_scalar_as_text():
    lines = [
        "conversations:",
        "- [何時?, 10:30, No, 024, null]",
        "- - 誰?",
        "  - 名前: 猫",
        "- [a]",
    ]
    assert texts_of(write("a.yml", "\n".join(lines))) == [["何時?", "10:30", "No", "024", "null"]]
    assert [line for line, _ in skipped_in("a.yml")] == [3, 5]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_json_entries_may_have_roles_or_named_sides(name):
    said = [("system", "店員"), ("User", "あ"), ("user", [{"text": "い"}]), ("assistant", "う")]
    entries = [{"messages": [{"role": a, "content": b} for a, b in said]}, {"Q": "え", "A": 5}]
    expected = [["あ い", "う"], ["え", "5"]]
    assert texts_of(write(name, json_lines(entries))) == expected
    assert texts_of(write("b.json", json.dumps(entries, indent=1))) == expected


def test_platform_exports_are_not_read():
    with pytest.raises(UserError, match="Discord or Slack export"):
        read_dialogues(write("a.json", '[{"ts": "1", "user": "U1", "text": "秘密"}]'))


def test_files_folders_and_archives_mix():
    write("inner/a.csv", table(PAIRS[:1]))
    write("outer/~$b.xlsx", "Excel's lock")
    workbook("outer/b.xlsx", PAIRS[1:2])
    shutil.make_archive("outer/a", "zip", "inner")
    write("c.jsonl", json_lines(PAIRS[2:]))
    assert run_bot("corpus", "show", "outer", "c.jsonl").stdout == json_lines(PAIRS)


CELL = (st.text('あb1 ,;"\n') | st.text('あ\t"')).map("猫{}。".format)


@given(st.lists(st.lists(CELL, min_size=2, max_size=2), min_size=1), st.sampled_from(",;\t"))
def test_tables_round_trip(pairs, delimiter):
    assert texts_of(write("a.csv", table([["q", "a"], *pairs], delimiter))) == pairs


PIECES = [
    *'\n\t,;"[]{}:- *&',
    "q",
    "a",
    "あ",
    "conversations",
    "2026/05/01(金)\n",
    "9:01",
    "9:01\t",
]


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_content_gives_dialogues_or_a_message_that_names_the_file(content):
    for suffix in SUFFIXES:
        try:
            assert read_dialogues(write(f"any{suffix}", content))
        except UserError as error:
            assert f"any{suffix}" in str(error)
