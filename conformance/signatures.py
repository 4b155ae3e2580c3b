#!/usr/bin/env python3
"""Compares the signatures that a compiler derives from LLVM IR with DXC's from the same HLSL.

Each seed makes a vertex or pixel shader with random system values, varyings and interpolation. The
signature parts, the pipeline state with its dependency tables and the feature flags must be equal.
"""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import dxc
from corpus import MismatchError, require
from mutations import split
from peer import run

PARTS = (b"ISG1", b"OSG1", b"PSV0", b"SFI0")
# The IR's type and the component type of each of HLSL's.
TYPES = {
    "float": ("float", 9),
    "half": ("half", 8),
    "int": ("i32", 4),
    "uint": ("i32", 5),
    "int16_t": ("i16", 2),
    "uint16_t": ("i16", 3),
    "bool": ("i1", 1),
}
MODES = (
    "",
    "nointerpolation",
    "linear",
    "centroid",
    "noperspective",
    "noperspective centroid",
    "sample",
    "noperspective sample",
)
RASTERIZED = "SV_RenderTargetArrayIndex SV_ViewportArrayIndex SV_ShadingRate SV_InstanceID"
WORDS = {
    "vertex input": "SV_VertexID SV_InstanceID SV_ViewID SV_StartVertexLocation "
    "SV_StartInstanceLocation",
    "vertex output": RASTERIZED,
    "pixel input": f"{RASTERIZED} SV_PrimitiveID SV_SampleIndex SV_ViewID",
    "pixel output": "SV_Coverage SV_StencilRef",
}
"""The system values that are one `uint`."""


@dataclass(frozen=True)
class Element:
    """An input or an output."""

    name: str
    index: int = 0
    scalar: str = "uint"
    columns: int = 1
    rows: int = 1
    mode: int = 0

    def hlsl(self, variable: str) -> str:
        """Its declaration."""
        lanes, rows = self.columns > 1, self.rows > 1
        declarator = f"{self.columns}" * lanes + f" {variable}" + f"[{self.rows}]" * rows
        return f"{MODES[self.mode]} {self.scalar}{declarator} : {self.name}{self.index}"

    def cell(self, variable: str, row: int, column: int) -> str:
        """One of its scalars in HLSL."""
        return variable + f"[{row}]" * (self.rows > 1) + f"[{column}]" * (self.columns > 1)

    def record(self, number: int) -> str:
        """Its node in `dx.semantic.signatures`, without a register."""
        indices = ", ".join(f"i32 {self.index + row}" for row in range(self.rows))
        return (
            f'!{{i32 {number}, !"{self.name}", i32 {TYPES[self.scalar][1]}, i32 0, !{{{indices}}}, '
            f"i32 {self.mode}, i32 {self.rows}, i8 {self.columns}, "
            "i32 -1, i8 -1, i8 0, i8 0, i32 0}"
        )


def elements(side: str, random: Random) -> list[Element]:
    """A legal signature for one side of a stage."""
    is_interpolated = side in ("vertex output", "pixel input")
    found = [Element(name) for name in WORDS[side].split() if random.random() < 0.3]
    targets = random.sample(range(8), 8)
    for number in range(random.randint(1, 8)):
        scalar, columns = random.choice(["float"] * 5 + list(TYPES)), random.randint(1, 4)
        if side == "pixel output":
            found.append(
                Element("SV_Target", targets[number], scalar.replace("bool", "int"), columns)
            )
            continue
        modes = len(MODES) if scalar in ("float", "half") else 2
        mode = random.randrange(modes) if is_interpolated else 0
        rows = random.choice([1, 1, 1, 2, 3])
        found.append(Element("ABCDEFGH"[number], random.randrange(3), scalar, columns, rows, mode))
    choices: list[list[Element]] = []
    if is_interpolated:
        found.append(Element("SV_Position", 0, "float", 4, mode=random.choice([3, 5, 6, 7])))
        choices += [
            [Element(name, 0, "float", columns) for columns in range(1, 5)]
            for name in ("SV_ClipDistance", "SV_CullDistance")
        ]
    if side == "pixel input":
        choices += [
            [Element("SV_IsFrontFace", scalar="bool"), Element("SV_IsFrontFace")],
            [Element("SV_Coverage"), Element("SV_InnerCoverage")],
            [Element("SV_Barycentrics", 0, "float", 3, mode=mode) for mode in (0, 3, 4, 7)],
        ]
    if side == "pixel output":
        depths = ("SV_Depth", "SV_DepthLessEqual", "SV_DepthGreaterEqual")
        choices.append([Element(name, scalar="float") for name in depths])
    found += [random.choice(choice) for choice in choices if random.random() < 0.4]
    random.shuffle(found)
    return found


def cells(signature: Sequence[Element]) -> Iterator[tuple[int, int, int]]:
    """The element, row and column of each scalar."""
    for number, element in enumerate(signature):
        for row in range(element.rows):
            yield from ((number, row, column) for column in range(element.columns))


def shaders(stage: str, random: Random) -> tuple[str, str]:
    """HLSL and IR in which each output is made from one of the inputs."""
    inputs, outputs = (elements(f"{stage} {side}", random) for side in ("input", "output"))
    statements, code, declared = [], [], set()
    for step, (number, row, column) in enumerate(cells(outputs)):
        source, *place = random.choice(list(cells(inputs)))
        read, written = inputs[source], outputs[number]
        value = read.cell(f"i{source}", *place)
        statements.append(f"{written.cell(f'o{number}', row, column)} = {value} != 0;")
        old, new = TYPES[read.scalar][0], TYPES[written.scalar][0]
        test = "fcmp une" if old in ("float", "half") else "icmp ne"
        cast = {"float": "uitofp", "half": "uitofp", "i1": "bitcast"}.get(new, "zext")
        load, store = f"{old} @llvm.dx.load.input.{old}", f"void @llvm.dx.store.output.{new}"
        declared |= {f"declare {load}(i32, i32, i8, i32)", f"declare {store}(i32, i32, i8, {new})"}
        code += [
            f"%in{step} = call {load}(i32 {source}, i32 {place[0]}, i8 {place[1]}, i32 poison)",
            f"%is{step} = {test} {old} %in{step}, zeroinitializer",
            f"%out{step} = {cast} i1 %is{step} to {new}",
            f"call {store}(i32 {number}, i32 {row}, i8 {column}, {new} %out{step})",
        ]
    parameters = [it.hlsl(f"i{number}") for number, it in enumerate(inputs)]
    parameters += ["out " + it.hlsl(f"o{number}") for number, it in enumerate(outputs)]
    lists = (
        "!{" + ", ".join(it.record(number) for number, it in enumerate(signature)) + "}"
        for signature in (inputs, outputs)
    )
    ir = [
        f'target triple = "dxil-pc-shadermodel6.8-{stage}"',
        f'define void @main() "hlsl.shader"="{stage}" {{',
        *code,
        "ret void }",
        *sorted(declared),
        "!dx.valver = !{!0}\n!0 = !{i32 1, i32 8}",
        '!llvm.module.flags = !{!1}\n!1 = !{i32 1, !"dx.nativelowprec", i32 1}',
        f"!dx.semantic.signatures = !{{!2}}\n!2 = !{{ptr @main, {', '.join(lists)}}}",
    ]
    return "\n".join(["void main(", ",\n".join(parameters), ") {", *statements, "}"]), "\n".join(ir)


def compare(seed: int, compiler: Sequence[str], library: dxc.Dxc, directory: Path) -> None:
    """Require the same parts from both compilers."""
    stage = ("vertex", "pixel")[seed % 2]
    hlsl, ir, output = (directory / f"shader.{suffix}" for suffix in ("hlsl", "ll", "dxil"))
    for path, text in zip((hlsl, ir), shaders(stage, Random(seed)), strict=True):
        path.write_text(text, encoding="utf-8")
    flags = ["-T", f"{stage[0]}s_6_8", "-enable-16bit-types"]
    theirs = dict(split(require(library.compile(hlsl, flags), "DXC")))
    run([*compiler, ir, "-Fo", output])
    require(library.validate(output.read_bytes()), "Microsoft's validator")
    ours = dict(split(output.read_bytes()))
    if different := [name.decode() for name in PARTS if ours[name] != theirs[name]]:
        raise MismatchError(f"{', '.join(different)} not as DXC's, for\n{hlsl.read_text()}")


def main() -> int:
    """Exit with 0 only if every seed agrees."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True, metavar="COMMAND", help="takes dxc's flags")
    parser.add_argument("--count", type=int, default=500, help="the number of seeds")
    arguments = parser.parse_args()
    library, failed = dxc.Dxc(), 0
    with tempfile.TemporaryDirectory() as directory:
        for seed in range(arguments.count):
            try:
                compare(seed, shlex.split(arguments.compiler), library, Path(directory))
            except MismatchError as error:
                failed += 1
                print(f"FAIL seed {seed}: {error}", flush=True)
    print(f"{arguments.count - failed} agree, {failed} do not")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
