"""Drives Terraform in a scratch folder, with none of the caller's settings or credentials."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from . import LAB, LabError
from .builds import Builds
from .scenario import Scenario, Variables

_COMMAND_SECONDS = 600
_PLAN = "saved.tfplan"


@dataclass(frozen=True)
class Outcome:
    passed: bool
    output: str


class Workspace:
    """A copy of a scenario's configuration in `root/config`, with a state and a provider mirror of its own."""

    def __init__(self, scenario: Scenario, builds: Builds, root: Path) -> None:
        self.root = root
        self.config = root / "config"
        self._cores = [builds.terraform(version) for version in scenario.terraform]
        self._core = self._cores[0]
        self._settings = root / "terraform.rc"

        mirror = root / "mirror"
        builds.mirror(scenario, mirror)
        self._settings.write_text(
            f'provider_installation {{\n  filesystem_mirror {{\n    path = "{mirror}"\n  }}\n}}\n'
        )
        self.config.mkdir()
        self.copy_in(scenario.folder.glob("*.tf"))
        if "aws" in scenario.providers:
            self.copy_in([LAB / "moto_override.tf"])

    def copy_in(self, files: Iterable[Path]) -> None:
        for file in files:
            shutil.copy(file, self.config)

    def init(self) -> None:
        """Runs `init -upgrade` with the oldest build of Terraform that the configuration accepts."""
        for core in self._cores:
            self._core = core
            outcome = self._run("init", "-upgrade", "-no-color")
            if "Unsupported Terraform Core version" not in outcome.output:
                break
        if not outcome.passed:
            raise LabError(f"terraform init failed:\n{outcome.output}")

    def plan_and_apply(self, variables: Variables) -> Outcome:
        """Plans to a file, which must work, and applies that file, which may fail."""
        self._require("plan", "-no-color", f"-out={_PLAN}", *(f"-var={k}={v}" for k, v in variables.items()))
        return self._run("apply", "-no-color", _PLAN)

    def plan_json(self) -> str:
        """The last plan, as `terraform show -json` prints it."""
        return self._require("show", "-json", _PLAN)

    def version_text(self) -> str:
        return self._require("version")

    def release_of(self, component: str) -> str:
        """The release of `terraform` or `namespace/name` that Terraform says is in use."""
        name = "^Terraform" if component == "terraform" else f"/{re.escape(component)}"
        if found := re.search(rf"{name} v([0-9.]+)", self.version_text()):
            return found[1]
        raise LabError(f"`terraform version` does not list {component}")

    def forget_state(self) -> None:
        for file in self.config.glob("terraform.tfstate*"):
            file.unlink()

    def _require(self, *arguments: str) -> str:
        outcome = self._run(*arguments)
        if not outcome.passed:
            raise LabError(f"terraform {arguments[0]} failed:\n{outcome.output}")
        return outcome.output

    def _run(self, *arguments: str) -> Outcome:
        environment = {
            "AWS_EC2_METADATA_DISABLED": "true",
            "CHECKPOINT_DISABLE": "1",
            "HOME": str(self.root),
            "PATH": "/usr/bin:/bin",
            "TF_CLI_CONFIG_FILE": str(self._settings),
            "TF_IN_AUTOMATION": "1",
            "TF_INPUT": "0",
        }
        try:
            done = subprocess.run(
                [self._core, *arguments],
                cwd=self.config,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=_COMMAND_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise LabError(f"terraform {arguments[0]} did not end within {_COMMAND_SECONDS} s") from error
        return Outcome(done.returncode == 0, done.stdout)
