#!/usr/bin/env python3
"""Checks a compiler's debug information with DXC's library.

With -Zi a shader must keep its code and stay valid. DXC must load the same source, flags and hash
from the PDB and from the container. The debug module must pass LLVM's verifier and Microsoft's
validator in place of the shader's own, and every line in it must be a line of the source.
"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

import digest
from corpus import MismatchError, RefusedError, Source, check_all, require
from dxc import Dxc
from mutations import join, split


def _expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise MismatchError(f"{what}: {actual!r:.200}, not {expected!r:.200}")


def _check_debug_module(dxc: Dxc, parts: dict[bytes, bytes], text: bytes) -> None:
    in_place = {**parts, b"DXIL": parts[b"ILDB"]}
    del in_place[b"ILDB"]
    container = join(list(in_place.items()))
    require(dxc.validate(container), "validating the debug module")
    listing = require(dxc.disassemble(container), "listing the debug module")
    lines = {int(line) for line in re.findall(rb"!DILocation\(line: (\d+)", listing)}
    _expect("lines past the source", {at for at in lines if at > len(text.splitlines())}, set())
    stores = re.findall(rb"(?m)^  call void @dx\.op\.(?:\w+Store|storeOutput)\..*", listing)
    _expect("stores without a line", [store for store in stores if b"; line:" not in store], [])


def check(dxc: Dxc, compiler: Sequence[str], source: Source, scratch: Path) -> None:
    """Compare a shader with and without debug information."""
    plain = source.compile(compiler)
    if not plain.ok:
        raise RefusedError
    pdb, text = scratch / "shader.pdb", source.path.read_bytes()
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
    _expect("sources", info.sources, {info.main_file: text})
    _check_debug_module(dxc, parts, text)


if __name__ == "__main__":
    sys.exit(check_all(__doc__, check))
