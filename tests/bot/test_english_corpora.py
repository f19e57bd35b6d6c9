import csv
import json
from pathlib import Path

from tests.files import read_dialogues


def test_self_dialogue_is_read_in_number_order_without_rejected_or_blocked_rows():
    numbers = sorted(range(1, 12), key=str)
    header = ["WorkerId", "AssignmentStatus", "Reject", *(f"Answer.sentence{n}" for n in numbers)]
    said = [f"line, {number}" if number < 11 else "{}" for number in numbers]
    people = [["A", "Approved", ""], ["A", "Rejected", ""], ["A", "Submitted", "x"], ["B", "", ""]]
    Path("data").mkdir()
    Path("data/blocked_workers.txt").write_text("B\n", "utf-8")
    with Path("data/batch.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *([*each, *said] for each in people)])
    (dialogue,) = read_dialogues(Path("data"))
    assert dialogue.texts == [f"line, {number}" for number in range(1, 11)]


def test_chitchat_joins_one_senders_messages():
    turns = [[{"text": "Hello"}, {"text": "Anyone?"}], [{"text": "Hi"}]]
    Path("dataset.json").write_text(json.dumps({"id": {"messages": turns}}), "utf-8")
    assert [each.texts for each in read_dialogues(Path("dataset.json"))] == [
        ["Hello Anyone?", "Hi"]
    ]
