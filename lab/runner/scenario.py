"""Reads `lab/scenarios/<record id>/`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from . import LAB, LabError

Variables = dict[str, str]


@dataclass(frozen=True)
class Scenario:
    """A configuration, the builds to run it with and the changes that set off one known bug."""

    record: str
    """The id of the record, which is also the folder's name."""
    component: str
    """The record's component: `terraform` or `hashicorp/<name>`."""
    terraform: list[str]
    """Builds of Terraform, oldest first. The run starts on the first."""
    providers: dict[str, list[str]]
    """Builds in the mirror, by provider name. `versions.tf` says which one the run starts on."""
    rounds: list[Variables]
    """One plan and apply each. All but the last must pass; the last is the trigger."""

    @property
    def folder(self) -> Path:
        return LAB / "scenarios" / self.record

    @property
    def workaround(self) -> list[Path]:
        """The files that follow the record's workaround. Each replaces its namesake."""
        return sorted((self.folder / "workaround").glob("*.tf"))


def load(names: list[str]) -> list[Scenario]:
    """Reads the named scenarios, or all of them when there are no names."""
    known = sorted(path.parent.name for path in (LAB / "scenarios").glob("*/scenario.toml"))
    if unknown := [name for name in names if name not in known]:
        raise LabError(f"no scenario is called {', '.join(unknown)}. There are:\n  " + "\n  ".join(known))
    return [_read(name) for name in names or known]


def _read(name: str) -> Scenario:
    path = LAB / "scenarios" / name / "scenario.toml"
    try:
        scenario = Scenario(**tomllib.loads(path.read_text()))
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise LabError(f"{path}: {error}") from error
    if scenario.record != name:
        raise LabError(f"{path}: `record` must be the folder's name")
    if not scenario.terraform or not scenario.rounds:
        raise LabError(f"{path}: `terraform` and `rounds` need at least one entry each")
    return scenario
