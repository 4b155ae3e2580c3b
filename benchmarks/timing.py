"""Runs commands, and measures their time and memory."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]

# How long a driver repeats one compile in process, and how often a whole process is run.
REPEAT_SECONDS = 0.015
PROCESS_RUNS = 5
_TIMEOUT_SECONDS = 60
_QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


class Refused(Exception):
    """A command failed on its input."""

    def __init__(self, command: Command, reason: str) -> None:
        super().__init__(f"{shlex.join(map(str, command))}: {reason}")


def run(command: Command) -> subprocess.CompletedProcess[str]:
    """Run a command to its end, and raise `Refused` unless it succeeds."""
    try:
        done = subprocess.run(
            command, capture_output=True, errors="replace", timeout=_TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise Refused(command, "timed out") from error
    if done.returncode:
        raise Refused(command, done.stderr.strip() or f"status {done.returncode}")
    return done


def in_process(
    driver: Command,
    source: Path,
    output: Path,
    flags: Command = (),
    seconds: float = REPEAT_SECONDS,
) -> float:
    """The best time, in seconds, of a driver that repeats its work."""
    return float(run([*driver, source, output, str(seconds), *flags]).stdout)


def whole_process(outputs: Path, *commands: Command, runs: int = PROCESS_RUNS) -> float:
    """The best time, in seconds, from the start of the first command to the end of the last.

    The folder `outputs` is emptied first: replacing a file makes some file systems go to the disk.
    """
    times = []
    for _ in range(runs):
        for file in outputs.iterdir():
            file.unlink()
        times.append(sum(map(_spawn, commands)))
    return min(times)


def _spawn(command: Command) -> float:
    # `subprocess` would add a good part of a small compile's time.
    arguments, environment = list(map(str, command)), dict(os.environb)
    start = time.perf_counter()
    _, status = os.waitpid(
        os.posix_spawn(arguments[0], arguments, environment, file_actions=_QUIET), 0
    )
    elapsed = time.perf_counter() - start
    if status:
        raise Refused(command, f"status {os.waitstatus_to_exitcode(status)}")
    return elapsed


def peak_memory(command: Command) -> float:
    """The largest resident size, in bytes."""
    # A child of this process would inherit its peak; GNU time is smaller than what it measures.
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "--format=%M", f"--output={report.name}", *command])
        return 1024 * float(report.read())
