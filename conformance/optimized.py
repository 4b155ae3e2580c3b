#!/usr/bin/env python3
"""Stands in for dxilc, but lets clang optimize HLSL first, as other users of LLVM would.

usage: optimized.py text|bitcode DXILC [dxc flags] -Fo OUT FILE

Clang is $DXILC_CLANG. Files other than HLSL go straight to dxilc.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

FORMS = {"text": ("-emit-llvm", "shader.ll"), "bitcode": ("-emit-llvm-bc", "shader.bc")}


def compile_optimized(form: str, dxilc: str, flags: list[str], output: str, source: str) -> None:
    """Run clang and then dxilc."""
    action, name = FORMS[form]
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / name
        subprocess.run([dxilc, "headers", folder], check=True)
        clang = [os.environ["DXILC_CLANG"], "--no-default-config", "--driver-mode=dxc"]
        wishes = ("-isystem", folder, "-fno-access-control", action)
        front_end = [word for flag in wishes for word in ("-Xclang", flag)]
        subprocess.run([*clang, *front_end, *flags, "-Fc", module, "--", source], check=True)
        strict = [flag for flag in flags if flag == "-Gis"]  # The IR does not record it.
        subprocess.run([dxilc, module, *strict, "-Fo", output], check=True)


def main(arguments: list[str]) -> int:
    """Exit as the compiler that failed did."""
    match arguments:
        case [form, dxilc, *flags, "-Fo", output, source] if form in FORMS:
            if not source.endswith(".hlsl"):
                return subprocess.call(arguments[1:])
            try:
                compile_optimized(form, dxilc, flags, output, source)
            except subprocess.CalledProcessError as error:
                return error.returncode
            return 0
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
