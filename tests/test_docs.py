import re

import pytest
import yaml

from bot.config import Config
from tests.support import BASE_FOLDER, ROOT

PAGES = [ROOT / "README.md", BASE_FOLDER.parent / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_config_examples_load(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for block in blocks(page, "yaml"):
        assert Config(**yaml.safe_load(block)) != Config()


def test_the_python_example_prints_three_replies(capsys):
    (example,) = blocks(ROOT / "docs" / "chatting.md", "python")
    exec(example, {})
    assert len(capsys.readouterr().out.splitlines()) == 3
