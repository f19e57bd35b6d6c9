"""`bot init`."""

from pathlib import Path
from typing import Annotated

import typer

from seq2seq.errors import UserError

_TEMPLATE = Path(__file__).parent.parent / "config.yaml"


def init(file: Annotated[Path, typer.Argument()] = Path("config.yaml")) -> None:
    """Write a config that explains every setting."""
    from seq2seq.atomic import staged

    if file.exists():
        raise UserError(f"{file} exists. Name another file, as in `bot init defaults.yaml`.")
    with staged(file) as draft:
        draft.write_bytes(_TEMPLATE.read_bytes())
    print(f"Wrote {file}. Its values are the defaults: change what you need, and delete the rest.")
