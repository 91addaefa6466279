"""Reproduces records of known bugs with real Terraform. Start it with `scripts/lab`; see `docs/lab.md`."""

from pathlib import Path

LAB = Path(__file__).resolve().parent.parent


class LabError(Exception):
    """A scenario did not do what it claims, or the lab cannot run."""
