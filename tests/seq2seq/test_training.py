import random

import pytest
import torch

from seq2seq.errors import UserError
from seq2seq.hardware import choose_device
from seq2seq.sequences import Segment, lay_out
from seq2seq.settings import TrainingSettings
from seq2seq.training import Trainer
from tests.support import TOKENIZER, eager_model, tiny_network


def examples(*pairs, weight=1.0):
    documents = [[Segment(asked, 0, 0), Segment(said, 1, weight)] for asked, said in pairs]
    return [each for document in documents for each in lay_out(document, TOKENIZER, False)]


PETS = examples(("猫", "猫が好きです"), ("犬", "はい")) * 4


def trainer_for(checkpoint, training=PETS, validation=(), **changes):
    settings = TrainingSettings(**{"epochs": 3, "learning_rate": 0.02} | changes)
    network = tiny_network(settings.dropout)
    return Trainer(network, training, validation, settings, checkpoint, torch.device("cpu"))


def finish(trainer):
    return list(trainer.epochs(lambda: None))


@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_learns_a_small_corpus(tmp_path, optimizer):
    reports = finish(
        trainer_for(tmp_path / "saved", validation=PETS, epochs=12, optimizer=optimizer)
    )
    assert reports[-1].validation.loss < reports[0].validation.loss / 3
    assert reports[-1].training.accuracy == 1


def test_learns_to_copy_tokens_that_it_never_saw(tmp_path):
    letters = random.Random(0).choices("abcdefghijklmnopqrstuvw", k=300)
    echoes = examples(*((f"{letter}が好き", f"{letter}ですか") for letter in letters))
    trainer = trainer_for(tmp_path / "saved", echoes, epochs=4)
    finish(trainer)
    context = eager_model(trainer.network).read([Segment("Zが好き")], 1)
    assert TOKENIZER.decode([context.probabilities.argmax()]) == "Z"


def test_weights_decide_between_rival_replies(tmp_path):
    rivals = examples(("猫", "はい")) + examples(("猫", "犬"), weight=0.1)
    trainer = trainer_for(tmp_path / "saved", rivals * 64, epochs=2)
    finish(trainer)
    probabilities = eager_model(trainer.network).read([Segment("猫")], 1).probabilities
    assert probabilities[TOKENIZER.encode("はい")] > 2 * probabilities[TOKENIZER.encode("犬")]


@pytest.mark.parametrize("stop_at", [3, 8, 13, 24])
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, stop_at):
    unbroken = trainer_for(tmp_path / "unbroken", validation=PETS)
    finish(unbroken)
    stopped = trainer_for(tmp_path / "stopped", validation=PETS, checkpoint_minutes=0)

    def interrupt():
        if stopped.step == stop_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(stopped.epochs(interrupt))
    resumed = trainer_for(tmp_path / "stopped", validation=PETS)
    assert resumed.step == stop_at - 1
    finish(resumed)
    assert resumed.reports == unbroken.reports
    torch.testing.assert_close(
        resumed.network.state_dict(), unbroken.network.state_dict(), rtol=0, atol=0
    )


def test_stops_early_and_keeps_the_best_epoch(tmp_path):
    unrelated = examples(("猫", "xyz"))
    trainer = trainer_for(tmp_path / "saved", validation=unrelated, epochs=30, patience=2)
    biases = [trainer.network.output_bias.clone() for _ in trainer.epochs(lambda: None)]
    assert len(biases) == trainer.best_epoch + 2 < 30
    assert torch.equal(trainer.network.output_bias, biases[trainer.best_epoch - 1])


def test_trains_in_bfloat16(tmp_path, monkeypatch):
    monkeypatch.setattr("seq2seq.training.fastest_dtype", lambda device: torch.bfloat16)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # it needs the real hardware
    reports = finish(trainer_for(tmp_path / "saved"))
    assert reports[-1].training.loss < reports[0].training.loss


def test_a_damaged_checkpoint_is_named(tmp_path):
    finish(trainer_for(tmp_path / "saved", epochs=1))
    (tmp_path / "saved").write_bytes((tmp_path / "saved").read_bytes()[:5000])
    with pytest.raises(UserError, match="saved is damaged"):
        trainer_for(tmp_path / "saved")


def test_a_missing_device_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(UserError, match="no cuda device"):
        choose_device("cuda")
