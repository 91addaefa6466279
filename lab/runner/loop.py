"""The loop that earns a record `reproduced`: fail, diagnose, take the advice, pass."""

import tempfile
from pathlib import Path

from . import LabError, doctor, moto, results
from .builds import Builds
from .doctor import Upgrade
from .results import Result
from .scenario import Scenario, Variables
from .terraform import Workspace


def reproduce(scenario: Scenario, builds: Builds, plan_doctor: Path) -> Result:
    """Runs one scenario and saves its result, or raises `LabError` at the first step that goes otherwise."""
    with tempfile.TemporaryDirectory(prefix="plan-doctor-lab-") as scratch:
        workspace = Workspace(scenario, builds, Path(scratch))
        workspace.init()
        core = workspace.release_of("terraform")
        failed_on = workspace.release_of(scenario.component)

        evidence = _fail(scenario, workspace)
        upgrades = doctor.consult(plan_doctor, scenario, workspace.root, [*evidence, workspace.config.name])
        upgrade = _take_advice(scenario, workspace, upgrades)
        _pass(workspace, scenario.rounds[-1:], "on the state that the failure left")

        # A second apply cures most of these bugs by itself, so only the same trigger tests the advice.
        workspace.forget_state()
        moto.reset()
        _pass(workspace, scenario.rounds, "when the rounds were repeated after the advice")

        result = Result(
            record=scenario.record,
            component=scenario.component,
            failed_on=failed_on,
            advice="upgrade" if upgrade else "workaround",
            upgrade_to=upgrade.upgrade_to if upgrade else None,
            block=upgrade.block if upgrade else None,
            passed_on=workspace.release_of(scenario.component),
            core=f"terraform {core}",
        )
        results.save(result, evidence, private=[workspace.root, builds.folder])
        return result


def _fail(scenario: Scenario, workspace: Workspace) -> dict[str, str]:
    """Runs up to the failure, and leaves what a user would have beside the configuration."""
    *setup, trigger = scenario.rounds
    moto.reset()
    _pass(workspace, setup, "before the trigger")
    outcome = workspace.plan_and_apply(trigger)
    if outcome.passed:
        raise LabError(f"the trigger did not fail:\n{outcome.output}")

    evidence = {
        "apply.txt": outcome.output,
        "plan.json": workspace.plan_json(),
        "version.txt": workspace.version_text(),
    }
    for name, text in evidence.items():
        (workspace.root / name).write_text(text, encoding="utf-8")
    return evidence


def _take_advice(scenario: Scenario, workspace: Workspace, upgrades: list[Upgrade]) -> Upgrade | None:
    """Changes the configuration as the report says. Returns the upgrade of the record's component, if any."""
    upgrade = next((each for each in upgrades if each.component == scenario.component), None)
    if upgrade is None or upgrade.requires_change:
        if not scenario.workaround:
            raise LabError("the report offers no upgrade that is enough by itself, and there is no workaround/")
        workspace.copy_in(scenario.workaround)
    if upgrades:
        (workspace.config / "advice_override.tf").write_text("\n".join(each.block for each in upgrades))
    workspace.init()
    return upgrade


def _pass(workspace: Workspace, rounds: list[Variables], when: str) -> None:
    for variables in rounds:
        outcome = workspace.plan_and_apply(variables)
        if not outcome.passed:
            raise LabError(f"the apply failed {when}:\n{outcome.output}")
