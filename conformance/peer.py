#!/usr/bin/env python3
"""Compares what a compiler makes of WGSL with what naga followed by DXC makes of it.

A folder with an `entries.txt` has each entry point's signatures and bindings compared, by default
and in wgpu's layout. In any other folder each case is run or drawn, and its buffers compared.
A case asks for wgpu's layout with `# LAYOUT: wgpu`, and is left out by `# PEER DIFFERS: why`.
"""

import argparse
import fnmatch
import math
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import digest
import dxc
from cases import Case, load_suite
from corpus import MismatchError, require

RUNNER = dxc.HOME / "bin/dxil-runner"
FLAGS_OF_WGPU = ("-HV", "2018", "-no-warnings", "-Ges")
TOLERANCES = {"Float16": 4e-3, "Float32": 1e-5, "Depth32": 1e-6, "Float64": 1e-14}
"""Relative, or absolute near zero: both compilers may reorder float arithmetic."""

_HEAP_SAMPLER = re.compile(r"static const (\w+ \w+) = \w+\[nagaGroup(\d+)\w+\[(\d+)\]\];")
_NODE = re.compile(r"^!([\w.]+) = (?:distinct )?!\{(.*)\}$", re.MULTILINE)
_FIELD = re.compile(r'(?:"[^"]*"|[^,"])+')

Tree = str | list["Tree"]


@dataclass(frozen=True)
class Entry:
    """An entry point to compile. `pixel` names the pixel shader that a vertex shader feeds."""

    source: Path
    profile: str
    name: str
    like_wgpu: bool
    pixel: tuple[str, ...] = ()


@dataclass(frozen=True)
class Compilers:
    """The compiler under test and its peer, which keep their files in `directory`."""

    command: Sequence[str]
    translator: Path
    directory: Path
    library: dxc.Dxc

    def ours(self, entry: Entry) -> bytes:
        """The validated container. wgpu's layout has no flags, so it goes through the API."""
        if entry.like_wgpu:
            container = self._translate("dxil", entry)
        else:
            output = self.directory / "ours.dxil"
            run([*self.command, entry.source, "-T", entry.profile, "-E", entry.name, "-Fo", output])
            container = output.read_bytes()
        require(self.library.validate(container), "Microsoft's validator")
        if not digest.is_signed(container):
            raise MismatchError("the digest in the container's header is wrong")
        return container

    def peers(self, entry: Entry) -> bytes:
        """The container from naga and DXC. By default, samplers move out of naga's heaps."""
        hlsl = self._translate("hlsl", entry).decode()
        if not entry.like_wgpu:
            hlsl = _HEAP_SAMPLER.sub(r"\1 : register(s\3, space\2);", hlsl)
        flags = [*FLAGS_OF_WGPU, "-T", entry.profile, "-E", hlsl.split()[1]]
        if re.search(r"\b(half\d?|u?int16_t\d?)\b", hlsl):
            flags.append("-enable-16bit-types")
        return require(self.library.compile(self._write("peer.hlsl", hlsl), flags), "DXC")

    def interface(self, container: bytes) -> list[str]:
        """A line for each signature element and each resource."""
        return sorted(describe(require(self.library.disassemble(container), "DXC").decode()))

    def execute(self, pipeline: str, containers: Sequence[bytes]) -> dict[str, list[str]]:
        """The format and then the values of each buffer, after the shaders have run."""
        paths = [self.directory / f"{stage}.dxil" for stage in range(len(containers))]
        for path, container in zip(paths, containers, strict=True):
            path.write_bytes(container)
        command: list[str | Path] = [
            RUNNER,
            "--dump",
            self._write("pipeline.yaml", pipeline),
            *paths,
        ]
        # Without Results the runner reports that it checked nothing, but still prints the buffers.
        _, *buffers = run(command, (0, 2)).decode().split("- Name: ")
        return {
            text.split()[0]: [text.split()[2], *re.findall(r"[^][\s,]+(?=,| \])", text)]
            for text in buffers
        }

    def _translate(self, language: str, entry: Entry) -> bytes:
        style = "wgpu" if entry.like_wgpu else "plain"
        names = [entry.name, *entry.pixel]
        return run([self.translator, language, style, entry.profile, entry.source, *names])

    def _write(self, name: str, text: str) -> Path:
        path = self.directory / name
        path.write_text(text, encoding="utf-8")
        return path


def run(command: Sequence[str | Path], statuses: Sequence[int] = (0,)) -> bytes:
    """The output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, timeout=120, check=False)
    if done.returncode not in statuses or (done.returncode != 0 and not done.stdout):
        message = done.stderr.decode(errors="replace").strip() or done.returncode
        raise MismatchError(f"{Path(command[0]).name}: {message}")
    return done.stdout


def describe(listing: str) -> Iterator[str]:
    """The signature elements and resources in a listing's metadata, less names and uses."""
    nodes = dict(_NODE.findall(listing))

    def tree(name: str) -> list[Tree]:
        fields = (field.strip() for field in _FIELD.findall(nodes[name]))
        return [tree(field[1:]) if field[1:].isdigit() else field.split()[-1] for field in fields]

    def records(kinds: Sequence[str], lists: Tree) -> Iterator[tuple[str, Tree]]:
        for kind, items in zip(kinds, lists, strict=False) if lists != "null" else ():
            yield from ((kind, item) for item in items if items != "null")

    (entry,) = tree("dx.entryPoints")
    for kind, element in records(("input", "output"), entry[2]):
        yield f"{kind} {element[:10]}"
    for kind, resource in records(("SRV", "UAV", "CBV", "sampler"), entry[3]):
        yield f"{kind} {resource[3:]}"


def compare_interfaces(compilers: Compilers, entry: Entry) -> None:
    """Require the same signatures and bindings."""
    ours, peers = (compilers.interface(make(entry)) for make in (compilers.ours, compilers.peers))
    lines = [f"only ours: {line}" for line in ours if line not in peers]
    lines += [f"only DXC's: {line}" for line in peers if line not in ours]
    if lines:
        raise MismatchError("\n".join(lines))


def compare_results(compilers: Compilers, case: Case) -> None:
    """Require the same buffers, of which one at least was written."""
    source = compilers.directory / "source.wgsl"
    source.write_text(case.shaders[0].source, encoding="utf-8")
    like_wgpu = "# LAYOUT: wgpu" in case.path.read_text(encoding="utf-8")
    flags = [dict(zip(it.flags[::2], it.flags[1::2], strict=True)) for it in case.shaders]
    names = [given.get("-E", "main") for given in flags]
    entries = [
        Entry(source, given["-T"], name, like_wgpu, tuple(names[1:]) if like_wgpu else ())
        for given, name in zip(flags, names, strict=True)
    ]
    ours, peers = (
        compilers.execute(case.pipeline, [make(entry) for entry in entries])
        for make in (compilers.ours, compilers.peers)
    )
    outputs = [values[1:] for name, values in peers.items() if name.startswith("Out")]
    if not any(len(set(values)) > 1 for values in outputs):
        raise MismatchError("no buffer named Out… holds two different values")
    lines = [
        f"{name}[{index}]: ours {own}, DXC's {other}"
        for name, (form, *values) in peers.items()
        for index, (own, other) in enumerate(zip(ours[name][1:], values, strict=True))
        if own != other and not is_close(own, other, TOLERANCES.get(form))
    ]
    if lines:
        raise MismatchError("\n".join(lines[:20]))


def is_close(own: str, other: str, tolerance: float | None) -> bool:
    """Whether two floats agree; integers have no tolerance."""
    if tolerance is None:
        return False
    return math.isclose(float(own), float(other), rel_tol=tolerance, abs_tol=tolerance)


def comparisons(folder: Path) -> Iterator[tuple[str, Callable[[Compilers], None]]]:
    """The name and the function of each comparison that a folder asks for."""
    listed = folder / "entries.txt"
    if not listed.exists():
        for case in load_suite(folder):
            if "# PEER DIFFERS: " not in case.path.read_text(encoding="utf-8"):
                yield case.name, partial(compare_results, case=case)
        return
    for line in listed.read_text(encoding="utf-8").splitlines():
        file, profile, name = line.split()
        for style, like_wgpu in (("plain", False), ("wgpu", True)):
            entry = Entry(folder / file, profile, name, like_wgpu)
            yield f"{file}:{name}:{style}", partial(compare_interfaces, entry=entry)


def main() -> int:
    """Exit with 0 only if something was compared, and all of it agrees."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR")
    add("--compiler", required=True, metavar="COMMAND", help="takes dxc's flags")
    add("--translator", required=True, type=Path, help="the example `beside_hlsl`")
    add("--filter", default="*", metavar="GLOB", help="compare only what has a matching name")
    arguments = parser.parse_args()
    passed = failed = 0
    with tempfile.TemporaryDirectory() as directory:
        command = shlex.split(arguments.compiler)
        compilers = Compilers(command, arguments.translator, Path(directory), dxc.Dxc())
        for name, compare in comparisons(arguments.folder):
            if not fnmatch.fnmatch(name, arguments.filter):
                continue
            try:
                compare(compilers)
                passed += 1
            except MismatchError as error:
                failed += 1
                print(f"FAIL {name}:", *str(error).splitlines(), sep="\n    ", flush=True)
    print(f"{passed} agree, {failed} do not")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, dxc.DxcError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        sys.exit(2)
