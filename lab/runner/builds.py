"""Installs conda-forge's builds of Terraform and its providers, and lays providers out as a mirror."""

import platform
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import LabError
from .scenario import Scenario

# Terraform's default namespace for provider addresses. Here it is only the name of a folder.
_NAMESPACE = "registry.terraform.io/hashicorp"
_PLATFORMS = {"x86_64": "linux_amd64", "aarch64": "linux_arm64"}


@dataclass(frozen=True)
class Builds:
    """A cache with one conda prefix for each build."""

    folder: Path

    def install(self, scenario: Scenario) -> None:
        """Fetches what the scenario needs and the cache lacks. This is the only step that uses the network."""
        for version in scenario.terraform:
            self._install("terraform", version)
        for name, versions in scenario.providers.items():
            for version in versions:
                self._install(f"terraform-provider-{name}", version)

    def terraform(self, version: str) -> Path:
        return self._program("terraform", version)

    def mirror(self, scenario: Scenario, mirror: Path) -> None:
        """Fills `mirror` with links to the scenario's providers, in Terraform's unpacked layout."""
        mirror.mkdir()
        for name, versions in scenario.providers.items():
            package = f"terraform-provider-{name}"
            for version in versions:
                folder = mirror / _NAMESPACE / name / version / _PLATFORMS[platform.machine()]
                folder.mkdir(parents=True)
                (folder / f"{package}_v{version}").symlink_to(self._program(package, version))

    def _install(self, package: str, version: str) -> None:
        if self._find(package, version):
            return
        print(f"Installing {package} {version}", flush=True)
        prefix = self._prefix(package, version)
        shutil.rmtree(prefix, ignore_errors=True)
        # Without --no-deps, a provider would bring a Terraform of its own.
        create = ["micromamba", "create", "--quiet", "--yes", "--no-deps", "--channel", "conda-forge"]
        if subprocess.run([*create, "--prefix", prefix, f"{package}=={version}"], check=False).returncode != 0:
            raise LabError(f"micromamba could not install {package} {version}")

    def _program(self, package: str, version: str) -> Path:
        if program := self._find(package, version):
            return program
        raise LabError(f"{package} {version} is not in {self.folder}")

    def _find(self, package: str, version: str) -> Path | None:
        # Older provider packages keep the program in bin/, newer ones deep under plugins/.
        prefix = self._prefix(package, version)
        candidates = [*prefix.glob(f"bin/{package}*"), *prefix.glob(f"plugins/**/{package}*")]
        return next((path for path in candidates if path.is_file()), None)

    def _prefix(self, package: str, version: str) -> Path:
        return self.folder / f"{package}-{version}"
