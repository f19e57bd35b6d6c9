"""Validated settings for the network, its training and its decoding."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    """Immutable, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class NetworkSettings(Settings):
    vocabulary_size: int = Field(default=8192, ge=259, le=100_000)
    embedding_size: int = Field(default=256, ge=4, le=4096)
    hidden_size: int = Field(default=512, ge=4, le=4096)
    cell: Literal["lstm", "gru", "rnn"] = "lstm"
    layers: int = Field(default=1, ge=1, le=8)
    speakers: int = Field(default=2, ge=2, le=8)
    # A pointer head for copying comes on top of these; 0 turns off both attention and copying.
    attention_heads: int = Field(default=4, ge=0, le=16)
    head_size: int = Field(default=64, ge=4, le=256)
    attention_window: int = Field(default=160, ge=1, le=2048)
    # The textbook encoder: it sees only the segment before, last token first.
    reverse_request: bool = False


class TrainingSettings(Settings):
    epochs: int = Field(default=12, ge=1)
    patience: int = Field(default=3, ge=1)
    optimizer: Literal["muon", "adamw"] = "muon"
    learning_rate: float = Field(default=5e-3, gt=0, le=1)
    weight_decay: float = Field(default=0.05, ge=0, le=1)
    dropout: float = Field(default=0.1, ge=0, lt=1)
    # For a text so small that most of its words are rare: of whole input tokens, and of the output.
    token_dropout: float = Field(default=0, ge=0, lt=1)
    output_dropout: float = Field(default=0, ge=0, lt=1)
    batch_tokens: int = Field(default=4096, ge=1)
    chunk_tokens: int = Field(default=256, ge=8, le=2048)
    checkpoint_minutes: float = Field(default=3, ge=0)
    seed: int = Field(default=0, ge=0, lt=2**32)


class DecodingSettings(Settings):
    temperature: float = Field(default=0.8, ge=0, le=10)  # 0 is greedy
    top_k: int = Field(default=30, ge=0)  # 0 keeps every token
    top_p: float = Field(default=0.95, gt=0, le=1)
    max_tokens: int = Field(default=40, ge=1, le=20_000)
    no_repeat_ngram: int = Field(default=3, ge=0, le=20)  # 0 allows any repeat
