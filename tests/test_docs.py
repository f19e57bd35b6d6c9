import itertools
import os
import re
import shlex
import socket
import subprocess
import time
from pathlib import Path

import pytest
import typer
import yaml

from bot.cli import app
from bot.config import Config
from tests.files import write
from tests.support import BASE_FOLDER, BOT, ROOT

PAGES = [*ROOT.glob("README*.md"), BASE_FOLDER.parent / "README.md", *ROOT.glob("docs/*.md")]
# These need a token, a download or the reader's own file. They are parsed, and tested elsewhere.
NOT_RUN = re.compile(r"bot run|talk\.txt|(?:ja|zh|ko)_\w+\.|--model (?:names|novel|law)")


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


def commands(page):
    lines = (line.strip() for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if re.search(r"(?:^| )bot ", line)]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_examples_parse(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    for block in blocks(page, "yaml"):
        assert Config(**yaml.safe_load(block)) != Config()
    for line in commands(page):
        words = shlex.split(line, comments=True)
        command, arguments = typer.main.get_command(app), words[words.index("bot") + 1 :]
        while arguments and hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context("bot", list(itertools.takewhile("|".__ne__, arguments)))


@pytest.mark.parametrize("name", ["chatting", "corpora", "text", "your-bot"])
def test_a_pages_commands_run_in_order_from_an_empty_folder(name):
    path = f"{Path(BOT).parent}{os.pathsep}{os.environ['PATH']}"
    lines = list(itertools.filterfalse(NOT_RUN.search, commands(ROOT / "docs" / f"{name}.md")))
    assert lines
    for line in lines:
        options = {"input": "こんにちは\n".encode(), "env": os.environ | {"PATH": path}}
        assert subprocess.run(
            line, shell=True, stdout=subprocess.PIPE, check=True, **options
        ).stdout


def test_the_python_example_prints_three_replies(capsys):
    (example,) = blocks(ROOT / "docs" / "chatting.md", "python")
    exec(example, {})
    assert len(capsys.readouterr().out.splitlines()) == 3


def test_the_example_adapter_is_short_and_chats(unused_tcp_port):
    (source,) = blocks(ROOT / "docs" / "architecture.md", "python")
    assert source.count("\n") < 40
    write("tcp_adapter.py", source)
    write("tcp-1.dist-info/METADATA", "Name: tcp\nVersion: 1\n")
    write("tcp-1.dist-info/entry_points.txt", "[zatsudan.adapters]\ntcp = tcp_adapter:TcpAdapter")
    write("config.yaml", "fixed_replies: {ping: pong}")
    settings = {"PYTHONPATH": ".", "TCP_PORT": str(unused_tcp_port)}
    with subprocess.Popen([BOT, "run", "tcp"], env=os.environ | settings) as bot:
        try:
            while (client := socket.socket()).connect_ex(("127.0.0.1", unused_tcp_port)):
                client.close()
                assert bot.poll() is None
                time.sleep(0.05)
            with client:
                client.settimeout(60)
                client.sendall(b"ping\n")
                assert client.recv(100) == b"pong\n"
        finally:
            bot.terminate()
