#!/usr/bin/env python3
"""Stands in for a compiler: has dxilc compile a compute shader as a library, and DXC link that.

usage: linked.py DXILC [dxc flags] -Fo OUT FILE

A source that tests the macro `LIBRARY` is compiled twice, with it and without.
"""

import subprocess
import sys
from pathlib import Path

from corpus import MismatchError, Source, require
from dxc import Dxc

FIRST_LIBRARY_MODEL = "6_3"


def _take(flags: list[str], name: str, default: str = "") -> str:
    if name not in flags:
        return default
    at = flags.index(name)
    del flags[at]
    return flags.pop(at)


def main(dxilc: str, *arguments: str) -> int:
    """Write the linked and signed shader."""
    *flags, file = arguments
    output, entry = _take(flags, "-Fo"), _take(flags, "-E", "main")
    model = max(_take(flags, "-T").partition("_")[2], FIRST_LIBRARY_MODEL)
    path = Path(file)
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".hlsl" and "[shader(" not in text:
        path = path.with_stem("library")
        path.write_text(text.replace("[numthreads", '[shader("compute")][numthreads'), "utf-8")

    dxc, source = Dxc(), Source(file, path, [*flags, "-T", f"lib_{model}"])
    variants = [[], ["-D", "LIBRARY"]] if "#ifdef LIBRARY" in text else [[]]
    libraries = [require(source.compile([dxilc], *more), "error") for more in variants]
    for library in libraries:
        require(dxc.validate(library), "error: Microsoft's validator")
    Path(output).write_bytes(require(dxc.link(libraries, entry, f"cs_{model}"), "error: linking"))
    return subprocess.call([dxilc, "validate", "--sign", output], stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except MismatchError as error:
        sys.exit(str(error))
