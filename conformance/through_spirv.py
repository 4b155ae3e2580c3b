#!/usr/bin/env python3
"""Gives a compiler the SPIR-V that DXC makes of HLSL.

usage: through_spirv.py COMPILER [dxc flags] -Fo OUT FILE
"""

import subprocess
import sys
from pathlib import Path

import dxc

SPIRV_FLAGS = ("-spirv", "-fspv-target-env=vulkan1.1")


def main() -> int:
    """Exit as the first of the two compilers that fails."""
    compiler, *flags, _, output, source = sys.argv[1:]
    result = dxc.Dxc().compile(Path(source), [*flags, *SPIRV_FLAGS])
    if not result.ok:
        print(result.messages, file=sys.stderr)
        return 1
    spirv = Path(source).with_suffix(".spv")
    spirv.write_bytes(result.output)
    return subprocess.run([compiler, spirv, "-Fo", output], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
