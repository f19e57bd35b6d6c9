import json

import pytest

from bot.blocklist import Blocklist
from bot.detection.cases import judged_cases
from bot.listener import prepare
from bot.persona import has_broken_placeholder
from bot.screening import is_obscene
from bot.text import has_mask
from tests.files import read_dialogues
from tests.support import BASE_FOLDER, ROOT


@pytest.mark.parametrize(("language", "least"), [("ja", 6000), ("en", 3000)])
def test_everyday_replies_are_many_varied_and_sayable(language, least):
    dialogues = read_dialogues(ROOT / "corpora" / "everyday" / language)
    replies = [prepare(reply.text) for each in dialogues for _, reply in each.pairs()]
    assert len(set(replies)) >= max(least, 0.95 * len(replies))
    checks = (has_broken_placeholder, is_obscene, Blocklist().blocks, has_mask)
    assert [reply for reply in replies if any(check(reply) for check in checks)] == []


@pytest.mark.parametrize("language", ["ja", "en"])
def test_no_judged_talk_is_an_evaluation_prompt(language):
    prompts = {
        tuple(map(prepare, json.loads(line)["turns"]))
        for file in ROOT.glob(f"benchmarks/prompts/{language}-*.jsonl")
        for line in file.read_bytes().splitlines()
    }
    judged = {tuple(case.turns) for case in judged_cases(language)}
    assert len(prompts) == 400
    assert len(judged) > 500
    assert not prompts & judged


@pytest.mark.parametrize("language", ["ja", "en"])
def test_a_base_takes_at_most_30_megabytes(language):
    assert 0 < sum(file.stat().st_size for file in BASE_FOLDER.with_name(language).iterdir()) < 30e6
