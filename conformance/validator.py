#!/usr/bin/env python3
"""Compares `dxilc validate` with Microsoft's validator, on DXC's containers and mutations of them.

Each of DXC's containers must pass `dxilc validate`, and `dxilc dis` must print DXC's listing of it.
From that, `dxilc asm` must make the same module and parts, which Microsoft's validator must accept
and which, with --execute, must give the results that its case expects. Mutated modules are
assembled by DXC, so that no verdict depends on dxilc's writer.
"""

import argparse
import multiprocessing
import os
import re
import resource
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path
from random import Random

import mutations
from cases import Case, load_suite
from corpus import MismatchError, require, sources
from dxc import Dxc, Result
from peer import Compilers, Entry

from conformance import EXECUTABLE_LIST, StepError, Steps

OWN_SHADERS = Path(__file__).parent.parent / "crates/dxilc-validate/tests/shaders"
CRASHED = Result(False, b"", "Microsoft's library crashed or hung")
LONGEST_MUTATED = 20_000
"""Bytes. Nearly all changes to a longer shader fall in its arithmetic."""
_CARRIED = re.compile(rb"(?s)\n!dx\.(rootSignature|subobjects) = .*")
"""What `dxilc dis` adds at the end of DXC's listing."""
_DERIVED = (b"SFI0", b"ISG1", b"OSG1", b"PSG1", b"RTS0", b"RDAT")


@dataclass(frozen=True)
class Sample:
    """A container, and what it was made from."""

    name: str
    container: bytes
    case: Case | None = None
    """The case that can execute it."""


@dataclass(frozen=True)
class Mutant:
    """A changed container, and Microsoft's verdict on it."""

    kind: str
    origin: str
    container: bytes
    verdict: Result


def compile_corpus(dxc: Dxc, options: argparse.Namespace, scratch: Path) -> Iterator[Sample]:
    """DXC's containers. Only for the project's own shaders is a refusal an error."""
    for source in sorted(OWN_SHADERS.glob("*.hlsl")):
        for line in re.findall(r"(?m)^// dxc: (.*)", source.read_text(encoding="utf-8")):
            flags = line.split()
            if int(flags[1].rsplit("_", 1)[1]) <= dxc.version()[1]:
                result = dxc.compile(source, flags)
                if not result.ok:
                    sys.exit(result.messages)
                yield Sample(f"{source.name} {line}", result.output)
    executable: dict[str, Case] = {}
    if options.execute:
        names = (options.offload / EXECUTABLE_LIST).read_text(encoding="utf-8").splitlines()
        listed = (case for case in load_suite(options.offload) if case.name in names)
        executable = {case.name: case for case in listed if len(case.shaders) == 1}
    for shader in sources(options.offload, scratch) if options.offload else ():
        result = dxc.compile(shader.path, shader.flags)
        if result.ok:
            yield Sample(shader.name, result.output, executable.get(shader.name))
    if options.wgsl:
        suite, translator = options.wgsl
        naga_then_dxc = Compilers([], translator, scratch, dxc).peers
        for shader in sources(suite, scratch):
            _, profile, _, name = shader.flags
            yield Sample(shader.name, naga_then_dxc(Entry(shader.path, profile, name, True)))


def isolated(call: Callable[[], Result]) -> Result:
    """Call into Microsoft's library in a process of its own, as bad input can crash it."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def run() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (3, 3))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        sender.send(call())

    process = context.Process(target=run)
    process.start()
    sender.close()
    try:
        result: Result = receiver.recv()
    except EOFError:
        result = CRASHED
    process.join()
    return result


def _stage(sample: Sample) -> int:
    return int(struct.unpack_from("<H", dict(mutations.split(sample.container))[b"DXIL"], 2)[0])


def _mutate_module(dxc: Dxc, container: bytes, kind: str, random: Random) -> bytes:
    program = mutations.join([part for part in mutations.split(container) if part[0] == b"DXIL"])
    listing = dxc.disassemble(program).output.rstrip(b"\0").decode()
    text = re.sub(r"(?m)^;.*\n| +; [^\"\n]*$", "", listing)
    changed = mutations.MODULE[kind](text, random)
    return b"" if changed == text else isolated(lambda: dxc.assemble(changed.encode())).output


def by_stage(corpus: list[Sample]) -> list[list[Sample]]:
    """The samples to mutate, in a list for each stage."""
    short = [sample for sample in corpus if len(sample.container) <= LONGEST_MUTATED]
    return [list(group) for _, group in groupby(sorted(short, key=_stage), _stage)]


def mutate(dxc: Dxc, stages: list[list[Sample]], seed: int) -> Mutant:
    """The mutant for a seed. Every stage is as likely as any other."""
    random = Random(seed)
    samples = random.choice(stages)
    while True:
        sample = random.choice(samples)
        kind = random.choice([*mutations.MODULE, *mutations.CONTAINER])
        if kind in mutations.MODULE:
            changed = _mutate_module(dxc, sample.container, kind, random)
        else:
            other = random.choice(samples).container
            changed = mutations.CONTAINER[kind](sample.container, other, random)
        if changed not in (b"", sample.container):
            break
    return Mutant(kind, sample.name, changed, isolated(lambda: dxc.validate(changed)))


@dataclass(frozen=True)
class Dxilc:
    """The command under test, with a folder for its files."""

    command: Path
    scratch: Path

    def _run(self, *arguments: str | Path) -> Result:
        run = subprocess.run([self.command, *arguments], capture_output=True, timeout=60)
        if run.returncode not in (0, 1):
            sys.exit(f"dxilc {arguments[0]} ended with {run.returncode}: {run.stderr.decode()}")
        return Result(run.returncode == 0, run.stdout, run.stderr.decode(errors="replace"))

    def validate(self, container: bytes) -> Result:
        """Our verdict."""
        (file := self.scratch / "input.dxil").write_bytes(container)
        return self._run("validate", file)

    def disassemble(self, container: bytes) -> Result:
        """Our listing."""
        (file := self.scratch / "input.dxil").write_bytes(container)
        return self._run("dis", file)

    def assemble(self, listing: bytes) -> Result:
        """Our container for a listing."""
        (file := self.scratch / "input.ll").write_bytes(listing)
        return self._run("asm", file, "-o", "-")


def _gist(result: Result) -> str:
    lines = [line for line in result.messages.splitlines() if "validation errors" not in line]
    return "accepts" if result.ok else "rejects: " + "".join(lines[:1])[:160]


def _listing(dxc: Dxc, container: bytes) -> bytes:
    """DXC's listing, less a doubled word and semicolon, and calling conventions."""
    text = require(dxc.disassemble(container), "DXC").rstrip(b"\0")
    text = re.sub(rb";;(?= *; Offset)", b"; ", text)
    return text.replace(b"signature signature", b"signature").replace(b" fastcc ", b" ")


def _require_same(what: str, ours: bytes, theirs: bytes) -> None:
    for own, other in zip_longest(ours.splitlines(), theirs.splitlines()):
        if own != other:
            raise MismatchError(f"{what} has {own!r}, not {other!r}")


def _check_sample(dxc: Dxc, dxilc: Dxilc, sample: Sample) -> None:
    require(dxilc.validate(sample.container), "validate")
    ours, theirs = (
        require(dxilc.disassemble(sample.container), "dis"),
        _listing(dxc, sample.container),
    )
    _require_same("dis", _CARRIED.sub(b"", ours), theirs)
    container = require(dxilc.assemble(ours), "asm")
    require(dxc.validate(container), "after asm, Microsoft's validator")
    modules = (text.partition(b"\ntarget ")[2] for text in (_listing(dxc, container), theirs))
    _require_same("after asm, the module", *modules)
    before, after = (dict(mutations.split(it)) for it in (sample.container, container))
    if changed := [name for name in _DERIVED if before.get(name) != after.get(name)]:
        raise MismatchError(f"asm changes {changed}")
    if sample.case:
        (file := dxilc.scratch / "assembled.dxil").write_bytes(container)
        Steps(dxilc.scratch, 60).execute(sample.case, [file])


def check_corpus(dxc: Dxc, dxilc: Dxilc, corpus: list[Sample]) -> bool:
    """Whether every container passes, before and after it is disassembled and assembled."""
    failures = 0
    for sample in corpus:
        try:
            _check_sample(dxc, dxilc, sample)
        except (MismatchError, StepError) as error:
            failures += 1
            print(f"{sample.name}: {error}")
    executed = sum(sample.case is not None for sample in corpus)
    print(f"{len(corpus) - failures} of {len(corpus)} containers pass; {executed} were executed")
    return failures == 0


def check_mutants(
    dxc: Dxc, dxilc: Dxilc, corpus: list[Sample], options: argparse.Namespace
) -> bool:
    """Whether the verdicts agree on 99% of the mutants."""
    tally: Counter[tuple[bool, bool]] = Counter()
    stages = by_stage(corpus)
    for seed in range(options.seed, options.seed + options.mutations):
        mutant = mutate(dxc, stages, seed)
        ours = dxilc.validate(mutant.container)
        tally[mutant.verdict.ok, ours.ok] += 1
        if ours.ok != mutant.verdict.ok:
            print(f"seed {seed}, {mutant.kind} in {mutant.origin}")
            print(f"    Microsoft {_gist(mutant.verdict)}\n    dxilc {_gist(ours)}", flush=True)
            if options.keep:
                (options.keep / f"{seed}.dxil").write_bytes(mutant.container)
    print(f"both accept {tally[True, True]}, both reject {tally[False, False]}")
    print(f"only Microsoft accepts {tally[True, False]}, only dxilc accepts {tally[False, True]}")
    return 100 * (tally[True, False] + tally[False, True]) <= tally.total()


def main() -> int:
    """Exit with 0 if all containers pass and the verdicts on mutants agree."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dxilc", type=Path, help="the command to test")
    parser.add_argument("--offload", type=Path, help="also compile this offload-test-suite")
    parser.add_argument(
        "--wgsl",
        type=Path,
        nargs=2,
        metavar=("DIR", "TRANSLATOR"),
        help="also compile this WGSL suite, through the example `beside_hlsl`",
    )
    parser.add_argument("--execute", action="store_true", help="run the cases of --offload")
    parser.add_argument("--mutations", type=int, default=500, help="how many (default: 500)")
    parser.add_argument("--seed", type=int, default=0, help="the first mutant's seed")
    parser.add_argument("--keep", type=Path, help="a folder for mutants whose verdicts differ")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        dxc, dxilc = Dxc(), Dxilc(options.dxilc.resolve(), Path(scratch))
        corpus = list(compile_corpus(dxc, options, Path(scratch)))
        passes = check_corpus(dxc, dxilc, corpus)
        return 0 if check_mutants(dxc, dxilc, corpus, options) and passes else 1


if __name__ == "__main__":
    sys.exit(main())
