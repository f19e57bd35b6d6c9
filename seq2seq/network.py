"""The network: one LSTM is both encoder and decoder, with attention and a pointer that copies.

Shapes: B rows, T new tokens, M remembered tokens, V vocabulary, E embedding, H hidden, D head.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from seq2seq.settings import NetworkSettings, TrainingSettings

_CELLS = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}


class Memory(NamedTuple):
    """What attention can look back at."""

    keys: Tensor  # [B, heads + 1, M, D]
    values: Tensor  # [B, heads, M, D]
    tokens: Tensor  # [B, M]


class State(NamedTuple):
    hidden: Tensor  # [layers, B, H]
    cell: Tensor  # [layers, B, H]; only an LSTM reads it
    own: Memory
    shared: Memory  # one row, older than `own`: drafts of one context need no copy of it each


class Prediction(NamedTuple):
    """The next token at each position, before it is spread over the vocabulary."""

    features: Tensor  # [B, T, E]
    copy_weights: Tensor  # [B, T, M]; what they leave of 1 goes to the vocabulary
    copy_tokens: Tensor  # [B, T, M]

    def at(self, *index: Tensor | slice) -> "Prediction":
        return Prediction(*(part[index] for part in self))

    def vocabulary_share(self) -> Tensor:
        return (1 - self.copy_weights.sum(-1, keepdim=True)).clamp(min=1e-6)


class Attention(nn.Module):
    """Context heads and a pointer head over recent tokens, with a learned bias per distance."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.heads, self.head_size = settings.attention_heads, settings.head_size
        self.window = settings.attention_window
        source_size = settings.hidden_size + settings.embedding_size
        self.query = nn.Linear(settings.hidden_size, (self.heads + 1) * self.head_size, bias=False)
        self.key = nn.Linear(source_size, (self.heads + 1) * self.head_size, bias=False)
        self.value = nn.Linear(source_size, self.heads * self.head_size, bias=False)
        recency = -0.5 * torch.arange(self.window).log1p()
        self.distance_bias = nn.Parameter(recency.repeat(self.heads + 1, 1))

    def remember(self, memory: Memory, sources: Tensor, tokens: Tensor) -> Memory:
        return Memory(
            torch.cat([memory.keys, self._split_heads(self.key, sources)], 2),
            torch.cat([memory.values, self._split_heads(self.value, sources)], 2),
            torch.cat([memory.tokens, tokens], 1),
        )

    def forward(self, outputs: Tensor, shared: Memory, own: Memory) -> tuple[Tensor, Tensor]:
        """Return the context [B, T, heads * D] and the pointer's weights [B, T, M]."""
        queries = self._split_heads(self.query, outputs) * self.head_size**-0.5
        scores = torch.cat([queries @ memory.keys.transpose(2, 3) for memory in (shared, own)], 3)
        positions = torch.arange(scores.size(3), device=scores.device)
        distances = positions[-outputs.size(1) :, None] - positions  # [T, M]
        bias = self.distance_bias[:, distances.clamp(0, self.window - 1)]
        bias = bias.masked_fill((distances < 0) | (distances >= self.window), -1e9)
        weights = (scores.float() + bias).softmax(3)  # [B, heads + 1, T, M]
        border = shared.tokens.size(1)
        context = weights[:, 1:, :, :border] @ shared.values
        context = context + weights[:, 1:, :, border:] @ own.values
        return context.transpose(1, 2).flatten(2), weights[:, 0]

    def _split_heads(self, projection: nn.Linear, inputs: Tensor) -> Tensor:
        projected: Tensor = projection(inputs)
        return projected.view(inputs.size(0), inputs.size(1), -1, self.head_size).transpose(1, 2)


class Network(nn.Module):
    def __init__(self, settings: NetworkSettings, training: TrainingSettings) -> None:
        super().__init__()
        self.settings = settings
        embedding_size, hidden_size = settings.embedding_size, settings.hidden_size
        self.token_embedding = nn.Embedding(settings.vocabulary_size, embedding_size)
        self.speaker_embedding = nn.Embedding(settings.speakers, embedding_size)
        self.input_norm = nn.LayerNorm(embedding_size)
        self.lstms = nn.ModuleList(
            _CELLS[settings.cell](
                hidden_size if layer else embedding_size, hidden_size, batch_first=True
            )
            for layer in range(settings.layers)
        )
        self.lstm_norm = nn.LayerNorm(hidden_size)
        self.attention = Attention(settings) if settings.attention_heads else None
        joined_size = hidden_size + settings.attention_heads * settings.head_size
        self.copy_gate = nn.Linear(joined_size, 1) if self.attention else None
        self.projection = nn.Linear(joined_size, embedding_size)
        self.output_norm = nn.LayerNorm(embedding_size)
        self.output_bias = nn.Parameter(torch.zeros(settings.vocabulary_size))
        self.dropout = nn.Dropout(training.dropout)
        self.token_dropout = nn.Dropout1d(training.token_dropout)
        self.output_dropout = nn.Dropout(training.output_dropout)
        self._initialise()

    @torch.no_grad()
    def _initialise(self) -> None:
        self.token_embedding.weight.normal_(std=0.05)
        self.speaker_embedding.weight.normal_(std=0.02)
        for name, bias in self.lstms.named_parameters():
            if "bias_ih" in name and self.settings.cell == "lstm":
                bias.chunk(4)[1].fill_(1)  # the forget gate starts open
        if self.copy_gate:
            self.copy_gate.bias.fill_(-2)

    def empty_state(self, rows: int) -> State:
        settings, zeros = self.settings, self.output_bias.new_zeros

        def empty_memory(rows: int) -> Memory:
            return Memory(
                zeros(rows, settings.attention_heads + 1, 0, settings.head_size),
                zeros(rows, settings.attention_heads, 0, settings.head_size),
                zeros(rows, 0, dtype=torch.int64),
            )

        shape = (settings.layers, rows, settings.hidden_size)
        return State(zeros(shape), zeros(shape), empty_memory(rows), empty_memory(1))

    def forward(self, tokens: Tensor, speakers: Tensor, state: State) -> tuple[Prediction, State]:
        """Read `tokens` [B, T]; `speakers` [B, T] says who writes the token after each."""
        meanings = self.token_dropout(self.token_embedding(tokens))
        embedded = self.input_norm(meanings + self.speaker_embedding(speakers))
        outputs, hidden, cell = self._recur(self.dropout(embedded), state)
        own, joined = state.own, outputs
        copy_weights = torch.zeros_like(outputs[:, :, :1], dtype=torch.float32)
        copy_tokens = tokens[:, :, None]
        if self.attention and self.copy_gate:
            # A token is filed under the state that led to it, so a like state finds what came next.
            last_output = self.lstm_norm(state.hidden.sum(0))[:, None]
            before = torch.cat([last_output, outputs[:, :-1]], 1)
            own = self.attention.remember(own, torch.cat([before, embedded], 2), tokens)
            context, pointer = self.attention(outputs, state.shared, own)
            joined = torch.cat([outputs, context], 2)
            copy_weights = pointer * self.copy_gate(joined).float().sigmoid()
            seen = torch.cat([state.shared.tokens.expand(tokens.size(0), -1), own.tokens], 1)
            copy_tokens = seen[:, None].expand_as(pointer)
        features = self.output_dropout(self.output_norm(self.projection(joined)))
        prediction = Prediction(features, copy_weights, copy_tokens)
        return prediction, State(hidden, cell, own, state.shared)

    def _recur(self, inputs: Tensor, state: State) -> tuple[Tensor, Tensor, Tensor]:
        """Run the LSTMs. Later layers are residual, so the output is the sum of all layers'."""
        hiddens, cells = [], []
        for layer, lstm in enumerate(self.lstms):
            start = (state.hidden[layer : layer + 1], state.cell[layer : layer + 1])
            if isinstance(lstm, nn.LSTM):
                outputs, (hidden, cell) = lstm(inputs, start)
            else:
                outputs, hidden = lstm(inputs, start[0])
                cell = torch.zeros_like(hidden)
            inputs = inputs + self.dropout(outputs) if layer else self.dropout(outputs)
            hiddens.append(hidden)
            cells.append(cell)
        return self.lstm_norm(inputs), torch.cat(hiddens), torch.cat(cells)

    def distribution(self, prediction: Prediction) -> Tensor:
        """Return the probability of every token, [..., V]."""
        generated = self._logits(prediction).softmax(-1) * prediction.vocabulary_share()
        return generated.scatter_add(-1, prediction.copy_tokens, prediction.copy_weights)

    def log_likelihood(self, prediction: Prediction, targets: Tensor) -> Tensor:
        """Return the log of `distribution` at `targets` [N], without the cost of building it."""
        generated = -functional.cross_entropy(self._logits(prediction), targets, reduction="none")
        copied = (prediction.copy_weights * (prediction.copy_tokens == targets[:, None])).sum(-1)
        return torch.logaddexp(
            generated + prediction.vocabulary_share()[:, 0].log(), (copied + 1e-30).log()
        )

    def _logits(self, prediction: Prediction) -> Tensor:
        weight = self.token_embedding.weight
        return functional.linear(prediction.features, weight, self.output_bias).float()
