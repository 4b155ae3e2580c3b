#!/usr/bin/env python3
"""Compiles, validates and executes the cases of LLVM's offload-test-suite with a given compiler."""

import argparse
import dataclasses
import fnmatch
import hashlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import digest
import dxc
import expected
from cases import Case, Check, Shader, load_suite

EXECUTABLE_LIST = "executable.txt"
BUILT_IN = [sys.executable, dxc.__file__, "compile"]
RUNNER = dxc.HOME / "bin/dxil-runner"
FILECHECK = dxc.HOME / "bin/FileCheck"
HEADING = "error: validation errors"  # DXC prints this before the line that says what is wrong.
IDLE_SHADER = Shader("idle.hlsl", "[numthreads(1, 1, 1)] void main() {}", ("-T", "cs_6_0"))


@dataclass
class Outcome:
    """How far a case got. `executed` means that it ran and gave the right results."""

    name: str
    status: str = "passed"
    compiled: bool = False
    validated: bool = False
    executed: bool = False
    step: str = ""
    message: str = ""


class StepError(Exception):
    """A step of a case failed."""

    def __init__(self, step: str, message: str) -> None:
        super().__init__(message)
        self.step = step


@dataclass(frozen=True)
class Steps:
    """The steps of one case, which keep their files in `directory`."""

    directory: Path
    timeout: float

    def compile(self, compiler: Sequence[str], shader: Shader) -> Path:
        """Compile a shader and return its container."""
        source = self.directory / shader.file
        source.write_text(shader.source, encoding="utf-8")
        output = source.with_suffix(".dxil")
        output.unlink(missing_ok=True)
        self._require("compile", [*compiler, *shader.flags, "-Fo", output, source])
        if not output.is_file():
            raise StepError("compile", "the compiler wrote no output")
        return output

    def validate(self, containers: Sequence[Path]) -> None:
        """Have Microsoft's validator accept the containers."""
        for container in containers:
            verdict = dxc.Dxc().validate(container.read_bytes())
            if not verdict.ok:
                raise StepError("validate", self._first_error_of(verdict.messages) or "refused")

    def execute(self, case: Case, containers: Sequence[Path]) -> None:
        """Run or draw with the containers, and make every check that the case provides."""
        if case.check == Check.NOTHING:
            raise StepError("execute", "unsupported: the case has no expected values")
        pipeline = self.directory / "pipeline.yaml"
        pipeline.write_text(case.pipeline, encoding="utf-8")
        run = self._run("execute", [RUNNER, "--dump=short", pipeline, *containers])
        # Without Results the runner reports that it checked nothing, but still prints the buffers.
        left_to_filecheck = case.check == Check.FILECHECK and run.returncode == 2 and run.stdout
        if run.returncode != 0 and not left_to_filecheck:
            raise StepError("execute", self._first_error(run))
        if Check.FILECHECK in case.check:
            dump = self.directory / "buffers.yaml"
            dump.write_text(run.stdout, encoding="utf-8")
            self._require("execute", [FILECHECK, "--input-file", dump, case.path])

    def _require(self, step: str, command: Sequence[str | Path]) -> None:
        run = self._run(step, command)
        if run.returncode != 0:
            raise StepError(step, self._first_error(run))

    def _run(self, step: str, command: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            process_group=0,  # A timeout then also ends the children of a wrapper script.
        ) as process:
            try:
                stdout, stderr = process.communicate(timeout=self.timeout)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise StepError(step, f"timed out after {self.timeout:g} s") from None
        return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)

    def _first_error(self, run: subprocess.CompletedProcess[str]) -> str:
        return self._first_error_of(run.stderr or run.stdout) or f"exit status {run.returncode}"

    def _first_error_of(self, messages: str) -> str:
        text = messages.replace(f"{self.directory}/", "")
        lines = [line.strip() for line in text.splitlines() if line.strip() not in ("", HEADING)]
        errors = [line for line in lines if "error" in line.lower()]
        return (errors or lines or [""])[0]


def fingerprint(case: Case, containers: Sequence[Path], execute: bool) -> str:
    """A name for all that decides whether a compiled case passes."""
    contents = [path.read_bytes() for path in (case.path, *containers)]
    return hashlib.sha256(repr((contents, execute)).encode()).hexdigest()


def run_case(
    case: Case, compiler: Sequence[str], execute: bool, timeout: float, memo: Path | None = None
) -> Outcome:
    """Take a case through its steps until one fails. `memo` knows the containers that passed."""
    if case.skip:
        return Outcome(case.name, "skipped", message=case.skip)
    outcome = Outcome(case.name)
    with tempfile.TemporaryDirectory() as directory:
        steps = Steps(Path(directory), timeout)
        try:
            containers = [steps.compile(compiler, shader) for shader in case.shaders]
            outcome.compiled = True
            passed = (memo or steps.directory) / fingerprint(case, containers, execute)
            if passed.exists():
                return dataclasses.replace(outcome, validated=True, executed=execute)
            steps.validate(containers)
            signs = compiler != BUILT_IN  # DXC 1.8 signs nothing on Linux.
            if signs and not all(digest.is_signed(path.read_bytes()) for path in containers):
                raise StepError("validate", "the digest in the container's header is wrong")
            outcome.validated = True
            if execute:
                steps.execute(case, containers if case.draws else containers[:1])
                outcome.executed = True
            passed.touch()
        except StepError as error:
            outcome.status, outcome.step, outcome.message = "failed", error.step, str(error)
    return outcome


def calibrate_case(case: Case, compiler: Sequence[str], timeout: float) -> Outcome:
    """Find out whether executing a case can tell a right shader from a wrong one."""
    outcome = run_case(case, compiler, True, timeout)
    if outcome.executed and passes_when_idle(case, compiler, timeout):
        outcome.executed = False
        outcome.step, outcome.message = "execute", "also passes with a shader that does nothing"
    if outcome.step == "execute":
        outcome.status = "passed"
    return outcome


def passes_when_idle(case: Case, compiler: Sequence[str], timeout: float) -> bool:
    """Whether the case's expectations hold before any shader has run."""
    with tempfile.TemporaryDirectory() as directory:
        steps = Steps(Path(directory), timeout)
        container = steps.compile(compiler, IDLE_SHADER)
        try:
            steps.execute(case, [container])
        except StepError:
            return False
    return True


def parse_arguments() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("suite", type=Path, metavar="SUITE_DIR")
    add("--compiler", required=True, metavar="COMMAND", help="takes dxc's flags; dxc is built in")
    add("--filter", default="*", metavar="GLOB", help="run only the cases whose names match")
    add("--json", type=Path, metavar="OUT", help="write every case's outcome")
    add("-j", type=int, default=1, metavar="N", help="cases to run at once")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="the limit for each step")
    add("--memo", type=Path, metavar="FOLDER", help="do not judge the same container twice")
    add("--calibrate", action="store_true", help=f"try every case; rewrite {EXECUTABLE_LIST}")
    lists = parser.add_mutually_exclusive_group().add_argument
    pair = ("LIST", "CONFIGURATION")
    lists("--expect", nargs=2, metavar=pair, help="run the cases that LIST says pass; all must")
    lists("--record", nargs=2, metavar=pair, help="note in LIST which cases pass")
    arguments = parser.parse_args()
    if arguments.calibrate and arguments.compiler != "dxc":
        parser.error("--calibrate needs --compiler dxc")
    return arguments


def select_cases(arguments: argparse.Namespace) -> list[Case]:
    """The cases of the suite that are to run."""
    cases = load_suite(arguments.suite)
    if arguments.expect:
        wanted = expected.passing(Path(arguments.expect[0]), arguments.expect[1])
        cases = [case for case in cases if case.name in wanted and not case.skip]
        if missing := wanted - {case.name for case in cases}:
            raise FileNotFoundError(f"the suite lacks {', '.join(sorted(missing))}")
    return [case for case in cases if fnmatch.fnmatch(case.name, arguments.filter)]


def main() -> int:
    """Exit with 0 only if some case passed and none failed."""
    arguments = parse_arguments()
    compiler = BUILT_IN if arguments.compiler == "dxc" else shlex.split(arguments.compiler)
    cases = select_cases(arguments)
    listed = arguments.suite / EXECUTABLE_LIST
    executable = {case.name for case in cases}
    if listed.exists():
        executable = set(listed.read_text(encoding="utf-8").splitlines())
    if arguments.memo:
        arguments.memo.mkdir(parents=True, exist_ok=True)
    print("validator version {}.{}".format(*dxc.Dxc().version()))

    def run(case: Case) -> Outcome:
        if arguments.calibrate:
            return calibrate_case(case, compiler, arguments.timeout)
        return run_case(case, compiler, case.name in executable, arguments.timeout, arguments.memo)

    outcomes = []
    with ThreadPoolExecutor(arguments.j) as pool:
        for outcome in pool.map(run, cases):
            outcomes.append(outcome)
            if outcome.step:
                label = "FAIL" if outcome.status == "failed" else "NOT EXECUTABLE"
                print(f"{label} {outcome.name}: {outcome.step}: {outcome.message}", flush=True)

    if arguments.calibrate:
        executable -= {outcome.name for outcome in outcomes}
        executable |= {outcome.name for outcome in outcomes if outcome.executed}
        listed.write_text("".join(f"{name}\n" for name in sorted(executable)), "utf-8")
    if arguments.record:
        passed = {outcome.name: outcome.status == "passed" for outcome in outcomes}
        expected.record(Path(arguments.record[0]), arguments.record[1], passed)
    if arguments.json:
        records = [dataclasses.asdict(outcome) for outcome in outcomes]
        arguments.json.write_text(json.dumps(records, indent=1) + "\n", encoding="utf-8")

    steps = ("compiled", "validated", "executed")
    print(", ".join(f"{sum(getattr(o, step) for o in outcomes)} {step}" for step in steps))
    statuses = [outcome.status for outcome in outcomes]
    print(", ".join(f"{statuses.count(word)} {word}" for word in ("passed", "failed", "skipped")))
    return 0 if "passed" in statuses and "failed" not in statuses else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, dxc.DxcError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        sys.exit(2)
