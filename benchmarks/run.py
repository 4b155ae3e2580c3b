#!/usr/bin/env python3
"""Measures dxilc beside its peers, and prints the tables of docs/performance.md."""

import argparse
import dataclasses
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "conformance"))

import growth  # noqa: E402
import quality  # noqa: E402
import report  # noqa: E402
import speed  # noqa: E402
import workloads  # noqa: E402
from dxc import HOME  # noqa: E402
from results import Results  # noqa: E402
from tools import Tools  # noqa: E402

PARTS = {
    "ir": speed.llvm_ir,
    "batch": speed.batch,
    "wgsl": speed.wgsl,
    "hlsl": speed.hlsl,
    "validation": speed.validation,
    "code": quality.measure,
    "growth": growth.measure,
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("suites", type=Path, help="the folder that holds the suites `offload` and `wgsl`")
    add("--llvm-driver", type=Path, required=True, help="a driver of LLVM 21's DirectX back end")
    add("--llvm-clang", type=shlex.split, required=True, help="clang 21 with that back end")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the parts to run")
    add("--filter", default="", help="only the shaders whose names hold this text")
    add("--build", type=Path, help="a folder of built binaries, in place of a release build")
    add("--work", type=Path, default=ROOT / "target/benchmarks", help="where files are kept")
    add("--update-docs", action="store_true", help="rewrite the page's tables and its chart")
    return parser.parse_args()


def _build_release() -> Path:
    for package in ("dxilc-cli", "dxilc-capi", "dxilc-bench"):
        # One at a time, so that none gets the features that another asks for.
        subprocess.run(["cargo", "build", "--release", "-p", package], cwd=ROOT, check=True)
    return ROOT / "target/release"


def _build_c_driver(tools: Tools) -> None:
    source, include = ROOT / "benchmarks/driver/c_api.c", ROOT / "crates/dxilc-capi/include"
    link = [f"-L{tools.build}", f"-Wl,-rpath,{tools.build}", "-ldxilc_capi", "-lm"]
    subprocess.run(["cc", "-O2", "-I", include, source, "-o", tools.c_driver, *link], check=True)


def main() -> int:
    """Exit with 1 if dxilc refused anything that a peer accepts."""
    arguments = _arguments()
    os.environ.setdefault("DXC_LIBRARY", str(HOME / "lib/libdxcompiler.so"))
    os.environ.setdefault("DXILC_CLANG", str(HOME / "bin/clang-23"))
    clang, *clang_flags = arguments.llvm_clang
    tools = Tools(
        build=(arguments.build or _build_release()).resolve(),
        llvm_driver=arguments.llvm_driver.resolve(),
        llvm_clang=[shutil.which(clang) or clang, *clang_flags],
        work=arguments.work.resolve(),
    )
    tools.scratch.mkdir(parents=True, exist_ok=True)
    loaded = workloads.load(arguments.suites.resolve(), tools, arguments.filter)
    if "ir" in arguments.only:
        _build_c_driver(tools)

    results = Results()
    for part in arguments.only:
        start = time.monotonic()
        PARTS[part](tools, loaded, results)
        print(f"measured {part} in {time.monotonic() - start:.0f} s", file=sys.stderr)

    tables = report.tables(results)
    print(*tables.values(), sep="\n")
    samples = json.dumps(dataclasses.asdict(results), indent=1, default=str)
    (tools.work / "results.json").write_text(samples, encoding="utf-8")
    if arguments.update_docs:
        report.update_page(ROOT / "docs/performance.md", tables)
        report.draw_chart(results, ROOT / "docs/performance.png")
    if results.refused:
        print("refused:", *sorted(results.refused), file=sys.stderr)
    return 1 if results.refused else 0


if __name__ == "__main__":
    sys.exit(main())
