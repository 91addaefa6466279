"""Asks Plan Doctor about a failed apply, and reads its advice from the JSON report."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import LabError
from .scenario import Scenario

_EXIT_FINDINGS = 1


@dataclass(frozen=True)
class Upgrade:
    """A pin of the report that names a release to move to."""

    component: str
    upgrade_to: str
    block: str
    requires_change: bool


def consult(program: Path, scenario: Scenario, folder: Path, inputs: list[str]) -> list[Upgrade]:
    """Diagnoses `inputs`, which lie in `folder`. The report must blame the scenario's record."""
    done = subprocess.run(
        [program, "--format", "json", *inputs], cwd=folder, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode != _EXIT_FINDINGS:
        raise LabError(f"plan-doctor exited with {done.returncode}, not {_EXIT_FINDINGS}:\n{done.stderr}{done.stdout}")
    report = json.loads(done.stdout)

    first_causes = [cause for finding in report["findings"] for cause in finding["causes"][:1]]
    if not any(cause.get("record") == scenario.record for cause in first_causes):
        blamed = ", ".join(cause.get("record") or cause["id"] for cause in first_causes)
        raise LabError(f"plan-doctor blames {blamed or 'nothing'}, not {scenario.record}")

    return [
        Upgrade(pin["component"], pin["upgrade_to"], pin["block"], pin["requires_change"])
        for pin in report["pins"]
        if pin["upgrade_to"]
    ]
