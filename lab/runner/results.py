"""Writes `lab/results/<record id>/`, which the ordinary tests check against the records."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from . import LAB, LabError


@dataclass(frozen=True)
class Result:
    """The content of `result.json`."""

    record: str
    component: str
    failed_on: str
    advice: Literal["upgrade", "workaround"]
    upgrade_to: str | None
    block: str | None
    passed_on: str
    core: str


def save(result: Result, evidence: dict[str, str], private: list[Path]) -> None:
    """Keeps the result and the failing run's files. Refuses any that mention one of the `private` paths."""
    files = {**evidence, "result.json": json.dumps(asdict(result), indent=2) + "\n"}
    for name, text in files.items():
        if leaked := next((path for path in private if str(path) in text), None):
            raise LabError(f"{name} mentions {leaked}, a path of this machine")

    folder = LAB / "results" / result.record
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
