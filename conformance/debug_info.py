#!/usr/bin/env python3
"""Checks a compiler's debug information with DXC's library.

With -Zi a shader must keep its code and stay valid. DXC must load the same source, flags and hash
from the PDB and from the container. The debug module must pass LLVM's verifier and Microsoft's
rules on code, and every line in it must be a line of the source.
"""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import digest
from corpus import MismatchError, RefusedError, Source, check_all, require
from dxc import Dxc
from mutations import join, split

_EXPECTED = re.compile(
    r"'(llvm\.dbg|dx\.source)\.\w+' is (unknown|not a DXIL)|^Validation failed"
    r"|must be used by dxil.!\d+ = !\{i32 \d+, i32 \d+, i32 \d+\}"  # dx.dbg.varlayout
)
"""What the validator says of any debug module, as a shader's own may have no debug information."""


def _expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise MismatchError(f"{what}: {actual!r:.200}, not {expected!r:.200}")


def _check_debug_module(dxc: Dxc, parts: dict[bytes, bytes], path: Path) -> None:
    in_place = {**parts, b"DXIL": parts[b"ILDB"]}
    del in_place[b"ILDB"]
    container = join(list(in_place.items()))
    complaints = dxc.validate(container).messages.splitlines()
    _expect("the debug module", [line for line in complaints if not _EXPECTED.search(line)], [])
    listing = require(dxc.disassemble(container), "listing the debug module")
    files = {Path(name.decode()) for name in re.findall(rb'!DIFile\(filename: "(.*?)"', listing)}
    _expect("files", files - {Path("hlsl.h")}, {path})
    last_line = len(path.read_bytes().splitlines())
    lines = {int(line) for line in re.findall(rb"!DILocation\(line: (\d+)", listing)}
    _expect("lines past the source", {at for at in lines if at > last_line}, set())
    stores = re.findall(rb"(?m)^  call void @dx\.op\.(?:\w+Store|storeOutput)\..*", listing)
    _expect("stores without a line", [store for store in stores if b"; line:" not in store], [])


def check(dxc: Dxc, compiler: Sequence[str], source: Source, scratch: Path) -> None:
    """Compare a shader with and without debug information."""
    source = replace(source, flags=[flag for flag in source.flags if flag != "-Zi"])
    plain = source.compile(compiler)
    if not plain.ok:
        raise RefusedError
    pdb = scratch / "shader.pdb"
    container = require(source.compile(compiler, "-Zi", "-Qembed_debug", "-Fd", pdb), "-Zi")
    require(dxc.validate(container), "Microsoft's validator")
    _expect("signed", digest.is_signed(container), True)
    parts = dict(split(container))
    _expect("changed parts", [it[0] for it in split(plain.output) if it not in parts.items()], [])

    info = dxc.debug_info(pdb.read_bytes())
    _expect("the container's debug information", dxc.debug_info(container), info)
    _expect("name", info.name, str(pdb))
    _expect("hash", info.hash, parts[b"HASH"])
    _expect("profile", info.profile, source.flags[source.flags.index("-T") + 1])
    _expect("has -Zi", "-Zi" in info.arguments, True)
    _expect("sources", info.sources, {info.main_file: source.path.read_bytes()})
    _check_debug_module(dxc, parts, source.path)


if __name__ == "__main__":
    sys.exit(check_all(__doc__, check))
