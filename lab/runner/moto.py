"""Runs moto, the mock AWS, on the loopback address that `moto_override.tf` names."""

import http.client
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from . import LabError

_HOST = "127.0.0.1"
_PORT = 5000
_START_SECONDS = 60


@contextmanager
def serving() -> Iterator[None]:
    """Keeps moto running for the length of the `with` block."""
    command = [sys.executable, "-m", "moto.server", "--host", _HOST, "--port", str(_PORT)]
    with subprocess.Popen(command, env={}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            _wait_for(server)
            yield
        finally:
            server.terminate()


def reset() -> None:
    """Makes moto forget every resource."""
    with closing(http.client.HTTPConnection(_HOST, _PORT, timeout=_START_SECONDS)) as connection:
        connection.request("POST", "/moto-api/reset")
        if (status := connection.getresponse().status) != http.client.OK:
            raise LabError(f"moto answered a reset with status {status}")


def _wait_for(server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return reset()
        except ConnectionRefusedError:
            time.sleep(0.2)
    raise LabError(f"moto did not start. To see why, run: {sys.executable} -m moto.server")
