import logging

from hypothesis import given
from hypothesis import strategies as st

from bot.serving.contract import Message
from bot.serving.dispatcher import fit
from bot.serving.gate import Gate
from bot.serving.lanes import Lanes
from bot.serving.logs import PrivateFormatter


def test_rate_limits_and_back_offs_pass_with_time():
    now = 0
    gate = Gate({}, messages_per_minute=2, clock=lambda: now)
    message = Message("1", "channel", "person", "やあ", addressed=True)
    gate.back_off(message)
    assert [gate.within_rate("person") for _ in range(3)] == [True, True, False]
    now = 61
    assert (gate.within_rate("person"), gate.may_speak(message)) == (True, False)
    now = 601
    assert gate.may_speak(message)


async def test_floods_leave_room_for_others():
    async def job():
        done.append(True)

    done, lanes = [], Lanes(capacity=10, lane_capacity=100)
    assert sum(lanes.offer("flooder", job) for _ in range(50)) == 5
    assert sum(lanes.offer(person, job) for person in range(50)) == 5
    await lanes.finish(seconds=5)
    assert (len(done), lanes.waiting) == (10, 0)


@given(st.text("&あ", min_size=1), st.integers(5, 30))
def test_pieces_fit_and_split_no_escape(text, limit):
    pieces = fit(text, lambda text: text.replace("&", "&amp;"), limit)
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join(piece.replace("&amp;", "&") for piece in pieces) == text


def test_a_librarys_log_line_loses_its_payload():
    error = ValueError("private words")
    for text, arguments in [
        ("Failed to send (message: private words)", ()),
        ("Got %s", ("private",)),
    ]:
        record = logging.LogRecord(
            "slack_sdk", 40, "", 0, text, arguments, (ValueError, error, None)
        )
        line = PrivateFormatter().format(record)
        assert text[:3] in line
        assert "ValueError" in line
        assert "private" not in line
