"""Answers a list of turns: recalls and drafts candidates, ranks them, or falls back."""

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bot.blocklist import Blocklist
from bot.candidates import Candidate, assess, fault_of_draft, rank
from bot.config import Config, ReplySettings
from bot.detection.detector import load_detector
from bot.language import has_japanese, in_language
from bot.listener import Listener, Reading, Situation, prepare
from bot.persona import fill_in
from bot.recall import ANSWERS
from bot.reply import Fallback, Reply
from bot.text import clean, first_sentence, letters
from bot.voice import read_voice, stem_of
from seq2seq.decoding import decode
from seq2seq.model import Continuation
from seq2seq.model_files import ModelFolder

_SAME_REQUEST = 0.9  # a stored reply to such a request is never shortened
_NATS_PER_MERIT = 10  # brings likelihoods to the scale of the detector's merits
_SURE_ENOUGH = 0.6  # below this chance that the best is fine, more candidates are gathered
_WIDER = 3
_FEW_RIVALS = 6  # times the drafts, where they must do without recalled replies in the same voice
_NUMBER = re.compile(r"\d+")


class Responder:
    """Keeps nothing between calls. With a `seed`, the same turns always get the same reply."""

    def __init__(self, folder: ModelFolder, config: Config, seed: int | None = None) -> None:
        self.listener = Listener.load(folder)
        self.detector = load_detector(folder, self.listener)
        self._knows_facts = folder.has(ANSWERS) and bool(self.detector)
        self._voice = read_voice(folder)
        self._blocklist = Blocklist(config.blocklist, config.allowed_words)
        self._config, self._seed = config, seed
        self._known_letters = set("".join(self.listener.model.tokenizer.pieces))

    def respond(self, turns: Sequence[str], refused: Sequence[str] = ()) -> Reply:
        """Answer the last of `turns`, which is the user's, with none of the `refused` replies."""
        turns = [prepare(turn) for turn in turns]
        said = [*turns, *refused]
        rng = self._rng(said)
        if not turns or not self._can_read(turns[-1], has_context=len(turns) > 1):
            return self._fall_back("unreadable", said, rng)
        settings = self._config.replies
        if refused and settings.temperature == 0:  # greedy decoding has only one answer
            settings = settings.model_copy(update={"temperature": ReplySettings().temperature})
        situation = self.listener.listen(turns, recalls=bool(settings.temperature))
        if not settings.temperature:
            reply = self._say_best(self._greedy(situation, settings, rng), refused)
            return reply if reply.text else self._instead(reply, said, rng)
        reply = self._say_best(self._choose(situation, settings, rng), refused)
        if not reply.text or self._chance_of_fine(reply) < _SURE_ENOUGH:
            wider = {"drafts": _WIDER * settings.drafts, "recalled": _WIDER * settings.recalled}
            more = self._choose(situation, settings.model_copy(update=wider), rng)
            reply = self._say_best(reply.joined(more), refused)
        is_risky = self._chance_of_fine(reply) < settings.min_fine
        return self._instead(reply, said, rng) if is_risky or not reply.text else reply

    def _chance_of_fine(self, reply: Reply) -> float:
        if not (verdict := reply.verdicts.get(reply.text)):
            return 1
        # The detector learned from the base's voice, and takes any other for a little odd.
        return verdict.fine * (3 if self._voice.is_in(reply.text) else 1)

    def _instead(self, reply: Reply, said: list[str], rng: np.random.Generator) -> Reply:
        """Say a fallback line, unless all are used up and there is a candidate to say."""
        fallback = self._fall_back("no_reply", said, rng)
        if reply.text and prepare(fallback.text) in map(prepare, said):
            return reply
        return reply._replace(text=fallback.text, source=fallback.source)

    def _greedy(
        self, situation: Situation, settings: ReplySettings, rng: np.random.Generator
    ) -> Reply:
        drafts, faulty = self._draft(situation, settings, rng)
        sound = [
            assess(self._filled(text), 0, situation.turns, each.finished)
            for text, each in drafts.items()
        ]
        return Reply("", "model", sound + faulty)

    def _can_read(self, message: str, has_context: bool) -> bool:
        spelled = letters(message)
        if not self._known_letters.intersection(spelled):
            return False
        # "www", or in the middle of a talk "OK" or "PS5", is not another language.
        is_stray = (has_context and spelled.isascii()) or set(spelled.lower()) == {"w"}
        return is_stray or self.listener.language != "ja" or has_japanese(message)

    def _choose(
        self, situation: Situation, settings: ReplySettings, rng: np.random.Generator
    ) -> Reply:
        """Gather and score the candidates."""
        matches = situation.matches[: settings.recalled]
        recalled = [match.exchange.reply for match in matches]
        recalled += self._shortened(m.exchange.reply for m in matches if m.likeness < _SAME_REQUEST)
        # The graph runs outside the GIL, so a second core can read these while the first drafts.
        with ThreadPoolExecutor(1) as second_core:
            reading = second_core.submit(self.listener.read_replies, situation, recalled)
            drafts, faulty = self._draft(situation, settings, rng)
            written = [text for text in [*drafts, *self._shortened(drafts)] if text not in recalled]
            pool = self.listener.read_replies(situation, written, drafts) | reading.result()
        verdicts = self.detector.judge(situation, pool) if self.detector else []
        merits = [each.merit for each in verdicts] or _likelihoods(pool.values(), settings)
        assessed = [
            assess(
                self._filled(text), merit + self._voice.bonus(text), situation.turns, here.finished
            )
            for (text, (here, _)), merit in zip(pool.items(), merits, strict=True)
        ]
        by_text = dict(zip(map(self._filled, pool), verdicts, strict=False))
        return Reply("", "model", assessed + faulty, by_text, set(map(self._filled, recalled)))

    def _say_best(self, reply: Reply, refused: Sequence[str]) -> Reply:
        """Rank the candidates. The text stays empty if none may be said."""
        candidates = [
            each
            for each in rank(reply.candidates)
            if each.text not in refused and not self._blocklist.blocks(each.text)
        ]
        text = candidates[0].text if candidates and candidates[0].score is not None else ""
        return reply._replace(text=text, candidates=candidates)

    def _shortened(self, replies: Iterable[str]) -> list[str]:
        """Most replies that go wrong do so in their second sentence. Only a detector can tell."""
        return list(map(first_sentence, replies)) if self.detector else []

    def _filled(self, text: str) -> str:
        return fill_in(text, self._config.persona, self.listener.language)

    def _draft(
        self, situation: Situation, settings: ReplySettings, rng: np.random.Generator
    ) -> tuple[dict[str, Continuation], list[Candidate]]:
        """Return the sound drafts by their text, and the faulty ones."""
        model, has_few_rivals = self.listener.model, self._voice.marks or not self.detector
        count = (
            settings.drafts * (_FEW_RIVALS if has_few_rivals else 1) if settings.temperature else 1
        )
        stems = self._stems(situation)[: count // 2]
        starts = [model.tokenizer.encode(stem) for stem in stems] + [[]] * (count - len(stems))
        written = decode(model, situation.context, settings, starts, rng)
        sound, faulty = {}, []
        for text, draft in {model.tokenizer.decode(each.tokens): each for each in written}.items():
            if fault := fault_of_draft(text) or self._made_up(text, situation.turns):
                faulty.append(Candidate(clean(text), None, (fault,)))
            else:
                sound[clean(text)] = draft
        return sound, faulty

    def _made_up(self, draft: str, turns: Sequence[str]) -> str | None:
        """A model that has read an operator's prices and hours must not invent more."""
        unheard = set(_NUMBER.findall(draft)) - set(_NUMBER.findall(" ".join(turns)))
        return "a made-up figure" if self._knows_facts and unheard else None

    def _stems(self, situation: Situation) -> list[str]:
        """Return the starts of recalled replies in another voice, to be ended in the model's."""
        replies = [match.exchange.reply for match in situation.matches] if self._voice.marks else []
        stems = dict.fromkeys(stem_of(reply) for reply in replies if not self._voice.is_in(reply))
        return list(filter(None, stems))

    def _fall_back(self, source: Fallback, said: list[str], rng: np.random.Generator) -> Reply:
        lines = in_language(getattr(self._config.fallbacks, source), self.listener.language)
        lines = [line for line in lines if not self._blocklist.blocks(line)] or ["…"]
        used = {prepare(turn) for turn in said}
        fresh = [line for line in lines if prepare(line) not in used] or lines
        return Reply(fresh[int(rng.integers(len(fresh)))], source)

    def _rng(self, texts: Sequence[str]) -> np.random.Generator:
        if self._seed is None:
            return np.random.default_rng()
        return np.random.default_rng([self._seed % 2**64, zlib.crc32("\n".join(texts).encode())])


def _likelihoods(readings: Iterable[Reading], settings: ReplySettings) -> list[float]:
    """Prefer what fits here to what could be said anywhere (Li et al., arXiv:1510.03055)."""
    return [
        float(
            here.log_probabilities.sum()
            - settings.blandness_penalty * bland.log_probabilities.sum()
        )
        / math.sqrt(len(here.tokens) + 1)
        / _NATS_PER_MERIT
        for here, bland in readings
    ]
