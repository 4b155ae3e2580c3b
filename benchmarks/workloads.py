"""The shaders that are measured, and what the peers make of them.

A comparison holds every shader that its peer can compile. What a peer makes is kept between runs.
"""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

import cases
from timing import Command, Refused, run
from tools import Shader, Tools

_OWN_SHADERS = Path(__file__).parent / "shaders"


@dataclass(frozen=True)
class Workload:
    """A shader, with each peer's result unless that peer refuses it."""

    shader: Shader
    dxc_container: Path | None
    llvm_ir: Path | None
    """Clang's optimized IR, if LLVM's back end compiles it."""
    llvm_is_valid: bool
    parses: bool
    """Whether dxilc's front end, which for HLSL is stock clang, takes it."""


def load(suites: Path, tools: Tools, pattern: str) -> list[Workload]:
    """Every shader whose name holds `pattern`."""
    shaders = [
        *_offload_shaders(suites / "offload", tools.work / "sources"),
        *(
            Shader(path.stem, path, "cs_6_0", "main")
            for path in sorted(_OWN_SHADERS.glob("*.hlsl"))
        ),
        *_wgsl_shaders(suites / "wgsl"),
    ]
    run(tools.dxilc("headers", tools.headers))
    chosen = [shader for shader in shaders if pattern in shader.name]
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(lambda shader: _ask_peers(shader, tools), chosen))


def _offload_shaders(suite: Path, folder: Path) -> Iterator[Shader]:
    folder.mkdir(parents=True, exist_ok=True)
    for case in cases.load_suite(suite):
        if case.skip or not case.shaders:
            continue
        shader, name = case.shaders[0], case.name.rpartition(".")[0]
        flags = list(shader.flags)
        profile, entry = _take(flags, "-T", ""), _take(flags, "-E", "main")
        if profile.startswith("cs_"):
            source = folder / f"{name.replace('/', '-')}.hlsl"
            source.write_text(shader.source, encoding="utf-8")
            yield Shader(name, source, profile, entry, tuple(flags))


def _take(flags: list[str], flag: str, default: str) -> str:
    if flag not in flags:
        return default
    at = flags.index(flag)
    del flags[at]
    return flags.pop(at)


def _wgsl_shaders(suite: Path) -> Iterator[Shader]:
    for line in (suite / "entries.txt").read_text(encoding="utf-8").splitlines():
        file, profile, entry = line.split()
        yield Shader(f"{file}:{entry}", suite / file, profile, entry)


def _ask_peers(shader: Shader, tools: Tools) -> Workload:
    key = hashlib.sha256(repr((shader, tools.llvm_driver, tools.llvm_clang)).encode())
    key.update(shader.source.read_bytes())
    folder = tools.work / "peers" / f"{shader.source.stem}-{key.hexdigest()[:8]}"
    folder.mkdir(parents=True, exist_ok=True)

    def made(file: str, command: Callable[[Path], Command]) -> Path | None:
        output, refusal = folder / file, folder / f"{file}.refused"
        if not output.exists() and not refusal.exists():
            try:
                run(command(output))
            except Refused as error:
                refusal.write_text(f"{error}\n", encoding="utf-8")
        return None if refusal.exists() else output

    by_dxc = made("dxc.dxil", lambda output: tools.dxc(shader, output))
    if shader.is_wgsl:
        return Workload(shader, by_dxc, None, False, True)
    ir = made(
        "clang.ll", lambda output: tools.clang(shader, "-Xclang", "-emit-llvm", "-Fc", output)
    )
    by_llvm = ir and made("llvm.dxil", lambda output: tools.llvm(ir, output))
    valid = by_llvm and made("dxv.dxil", lambda output: tools.dxv(by_llvm, output))
    parsed = made("stock.ll", lambda output: tools.stock_clang(shader, output))
    return Workload(shader, by_dxc, by_llvm and ir, valid is not None, parsed is not None)
