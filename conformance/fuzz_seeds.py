#!/usr/bin/env python3
"""Makes the inputs that the fuzz targets start from, out of the project's own tests.

usage: fuzz_seeds.py DXILC FOLDER

Each target's seeds go in a folder of its name. Clang is $DXILC_CLANG.
"""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cases import load_suite
from dxc import Dxc
from through_spirv import SPIRV_FLAGS

ROOT = Path(__file__).resolve().parent.parent
SUITES = ("compared", "intrinsics", "pitfalls", "wgsl")
CLANG_FORMS = (
    ("text", ["-fcgl"]),
    ("text", ["-Xclang", "-emit-llvm"]),
    ("bitcode", ["-Xclang", "-emit-llvm-bc"]),
    ("bitcode", ["-Xclang", "-emit-llvm-bc", "-Od", "-Zi"]),
)
LONGEST = 24_000
"""Bytes. A longer seed slows a fuzzer down more than it helps."""

Seed = tuple[str, bytes]


def written_by_hand() -> Iterator[Seed]:
    """The LLVM text and bitcode of the crates' tests."""
    testing = ROOT / "crates/dxilc-testing/tests"
    for case in testing.glob("cases/*.ll"):
        yield "text", (testing / "prelude.ll").read_bytes() + case.read_bytes()
    for path in ROOT.glob("crates/dxilc-cli/tests/files/*/*.ll"):
        for part in re.split(rb"(?m)^;--- .*", path.read_bytes())[1:]:
            yield "text", re.sub(rb"(?m)^;.*\n", b"", part)
    for path in ROOT.glob("crates/dxilc-llvm/tests/llvm/fixtures/*"):
        yield "text" if path.suffix == ".ll" else "bitcode", path.read_bytes()


def from_suites(scratch: Path) -> Iterator[Seed]:
    """The conformance cases, with HLSL as SPIR-V and in each form that clang gives."""
    source, module = scratch / "shader.hlsl", scratch / "module"
    clang = [os.environ["DXILC_CLANG"], "--no-default-config", "--driver-mode=dxc"]
    clang += ["-Xclang", "-isystem", "-Xclang", str(scratch), "-Fc", str(module), str(source)]
    cases = [case for suite in SUITES for case in load_suite(ROOT / "conformance" / suite)]
    for shader in (shader for case in cases for shader in case.shaders):
        if not shader.file.endswith(".hlsl"):
            yield "wgsl" if shader.file.endswith(".wgsl") else "text", shader.source.encode()
            continue
        source.write_text(shader.source, encoding="utf-8")
        yield "spirv", Dxc().compile(source, [*shader.flags, *SPIRV_FLAGS]).output
        for target, form in CLANG_FORMS:
            run = subprocess.run([*clang, *shader.flags, *form], capture_output=True, check=False)
            if run.returncode == 0:
                yield target, module.read_bytes()


def from_dxc() -> Iterator[Seed]:
    """Containers of every stage, and SPIR-V of those that naga has."""
    for source in ROOT.glob("crates/dxilc-validate/tests/shaders/*.hlsl"):
        for flags in re.findall(r"(?m)^// dxc: (.*)", source.read_text(encoding="utf-8")):
            yield "container", Dxc().compile(source, flags.split()).output
            if re.search(r"-T [cvp]s_", flags):
                yield "spirv", Dxc().compile(source, [*flags.split(), *SPIRV_FLAGS]).output


def main(dxilc: str, folder: str) -> None:
    """Write the seeds."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([dxilc, "headers", scratch], check=True)
        for target, seed in [*written_by_hand(), *from_suites(Path(scratch)), *from_dxc()]:
            if 0 < len(seed) <= LONGEST:
                path = Path(folder, target, hashlib.sha1(seed).hexdigest())
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(seed)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
