"""The settings of `config.yaml`, with their defaults."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from bot.files import parse_yaml, validate
from bot.text import one_line
from seq2seq.errors import UserError
from seq2seq.settings import DecodingSettings, NetworkSettings, Settings, TrainingSettings

_FROM_ENVIRONMENT = ("model", "home", "corpus_mirror", "device", "store")


def _sayable(line: str) -> str:
    if not one_line(line):
        raise ValueError("should not be blank")
    return one_line(line)


def _expand_home(path: object) -> object:
    # `Path.expanduser` raises for an unknown user, and would spoil a URL.
    return os.path.expanduser(path) if isinstance(path, str | Path) else path  # noqa: PTH111


Line = Annotated[str, AfterValidator(_sayable)]
Lines = Annotated[tuple[Line, ...], Field(min_length=1)]
OneOrMore = Annotated[Lines, BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
ChannelId = Annotated[str, Field(coerce_numbers_to_str=True, pattern=r"^[^#\s]+$")]
Share = Annotated[float, Field(ge=0, le=1)]


class ReplySettings(DecodingSettings):
    temperature: float = Field(default=0.6, ge=0, le=10)
    drafts: int = Field(default=3, ge=1, le=256)
    recalled: int = Field(default=6, ge=0, le=20)
    min_fine: Share = 0.25
    blandness_penalty: float = Field(default=0.5, ge=0, le=1)


class PersonaSettings(Settings):
    """One value each, or one for each language."""

    name: OneOrMore = ("ざつだん", "Zatsudan")
    maker: OneOrMore = ("zatsudanプロジェクト", "the zatsudan project")
    hobby: OneOrMore = ("おしゃべり", "chatting")
    food: OneOrMore = ("おにぎり", "ramen")


class FallbackSettings(Settings):
    unreadable: Lines = (
        "ごめんなさい、うまく読み取れませんでした。日本語で書いてもらえますか?",
        "すみません、今のは分かりませんでした。別の言い方でお願いできますか?",
        "うーん、読めませんでした。言葉で教えてもらえるとうれしいです。",
        "Sorry, I couldn't read that. Could you write it in English?",
        "I didn't catch that one. Could you say it another way?",
        "Hmm, I can't make that out. Could you put it in words?",
    )
    no_reply: Lines = (
        "なるほど。もう少し聞かせてもらえますか?",
        "うまく言葉が出てきませんでした。続きを聞かせてください。",
        "すみません、いい返事が思いつきません。ほかの話もしてみませんか?",
        "ごめんなさい、よく分かっていないかもしれません。どういうことか教えてくれますか?",
        "I'm not sure I followed that. Could you tell me a bit more?",
        "I can't think of a good answer to that. What's your own take?",
        "Sorry, I'm lost for words there. Go on, I'm listening.",
        "I may have missed your point. What do you mean?",
    )


class HistorySettings(Settings):
    turns: int = Field(default=40, ge=0, le=1000)
    conversations: int = Field(default=10_000, ge=1)
    minutes: float = Field(default=60, gt=0)


class TuningSettings(TrainingSettings):
    epochs: int = Field(default=1, ge=1)
    optimizer: Literal["muon", "adamw"] = "adamw"  # it forgets less of the base for the same gain
    learning_rate: float = Field(default=1.6e-4, gt=0, le=1)
    dropout: float = Field(default=0, ge=0, lt=1)
    batch_tokens: int = Field(default=2048, ge=1)
    replay: float = Field(default=0.5, ge=0, le=10)


class VoiceTuningSettings(TuningSettings):
    epochs: int = Field(default=3, ge=1)
    learning_rate: float = Field(default=1e-3, gt=0, le=1)
    dropout: float = Field(default=0.1, ge=0, lt=1)
    replay: float = Field(default=0.25, ge=0, le=10)


class ServingLines(Settings):
    greetings: Lines = ("こんにちは!何か話しませんか?", "呼びましたか?今日はどんな一日でしたか?")
    mention_hint: Line = (
        "本文が読めませんでした。ロールではなく、ユーザーの私をメンションしてください。"
    )
    reset: Line = "このチャンネルでの会話を忘れました。"
    muted: Line = "このチャンネルでは黙っています。unmute で戻せます。"
    unmuted: Line = "このチャンネルでまた話します。"
    managers_only: Line = "チャンネルを管理する人だけが使えます。"


class ServingSettings(Settings):
    channels: dict[str, dict[ChannelId, Share]] = Field(default_factory=dict)  # by platform
    messages_per_minute: int = Field(default=20, ge=1)
    queue_size: int = Field(default=500, ge=1)
    lines: ServingLines = Field(default_factory=ServingLines)

    def lists_channels(self, platform: str) -> bool:
        return any(self.channels.get(platform, {}).values())


class Config(Settings):
    model: str | None = None
    home: Annotated[Path | None, BeforeValidator(_expand_home)] = None
    corpus_mirror: Annotated[str | None, BeforeValidator(_expand_home)] = None
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    store: SecretStr | None = None  # its URL may hold a password
    replies: ReplySettings = Field(default_factory=ReplySettings)
    persona: PersonaSettings = Field(default_factory=PersonaSettings)
    fixed_replies: dict[Line, OneOrMore] = Field(default_factory=dict)
    blocklist: tuple[Line, ...] = ()
    allowed_words: tuple[Line, ...] = ()
    fallbacks: FallbackSettings = Field(default_factory=FallbackSettings)
    history: HistorySettings = Field(default_factory=HistorySettings)
    serving: ServingSettings = Field(default_factory=ServingSettings)
    tuning: TuningSettings = Field(default_factory=TuningSettings)
    voice_tuning: VoiceTuningSettings = Field(default_factory=VoiceTuningSettings)
    from_scratch: TrainingSettings = Field(default_factory=TrainingSettings)
    network: NetworkSettings = Field(default_factory=NetworkSettings)

    @property
    def data_folder(self) -> Path:
        return self.home or platformdirs.user_data_path("zatsudan", appauthor=False)


def load_config(path: str | Path | None = None, **flags: Any) -> Config:
    """Read `path`, $BOT_CONFIG or ./config.yaml; then apply the environment, then `flags`.

    A flag that is None is not set. A section's flags go in a dict: `replies={"top_k": 5}`.
    """
    named = path or os.environ.get("BOT_CONFIG")
    file = Path(named or "config.yaml")
    if named and not file.is_file():
        raise UserError(f"There is no config file {file}. Check the path.")
    written = parse_yaml(file.read_bytes(), str(file)) if file.is_file() else None
    if isinstance(written, dict):  # a section whose keys are all commented out reads as null
        written = {key: value for key, value in written.items() if value is not None}
    config = validate(Config, written or {}, str(file))
    environment = {key: os.environ.get(f"BOT_{key.upper()}") or None for key in _FROM_ENVIRONMENT}
    for where, layer in (("the BOT_ environment variables", environment), ("the options", flags)):
        config = validate(Config, _overlay(config.model_dump(), layer), where)
    return config


def _overlay(settings: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    return settings | {
        key: _overlay(settings.get(key) or {}, value) if isinstance(value, dict) else value
        for key, value in layer.items()
        if value is not None
    }
