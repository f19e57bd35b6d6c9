"""A reply, and where it came from."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from bot.candidates import Candidate
from bot.detection.detector import Verdict

Fallback = Literal["unreadable", "no_reply"]
Scripted = Literal["fixed", "taught", "trained"]


class Reply(NamedTuple):
    text: str
    source: Literal["model"] | Fallback | Scripted
    candidates: Sequence[Candidate] = ()  # best first
    verdicts: Mapping[str, Verdict] = {}  # by candidate, if the model has a detector
    recalled: Collection[str] = ()  # the candidates that come from stored exchanges
    request: str = ""  # the one that a scripted reply was stored for

    def joined(self, other: "Reply") -> "Reply":
        """Return this with the candidates of `other` too."""
        candidates = {each.text: each for each in [*other.candidates, *self.candidates]}
        return self._replace(
            candidates=list(candidates.values()),
            verdicts={**other.verdicts, **self.verdicts},
            recalled={*other.recalled, *self.recalled},
        )

    @property
    def is_fallback(self) -> bool:
        return self.source in get_args(Fallback)
