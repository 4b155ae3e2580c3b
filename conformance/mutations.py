"""Small random changes to a DXIL module's text, and to a container's bytes.

Each function returns its input unchanged when it finds nothing to change.
"""

import re
import struct
from collections.abc import Callable, Sequence
from random import Random

Part = tuple[bytes, bytes]
"""A part's name and its contents."""

_CODE = r"^  .*"
_OP_CALL = r"^  .*call .*@dx\.op\..*"
_METADATA = r"^!\d+ = .*"
_TYPE = r"(?:i\d+|half|float|double|%dx\.types\.[\w.]+)"
_NUMBER = r"(?<=\bi\d )-?\d+\b|(?<=\bi\d\d )-?\d+\b"
_EDGES = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 15, 16, 17, 32, 33, 64, 65, 127, 129, 1025, -1)

# Instructions that some stage or shader model forbids, each with what it needs declared.
_INSERTIONS = (
    ("fence seq_cst", ""),
    ("%new = add i8 1, 2", ""),
    ("%new = add i16 1, 2", ""),
    ("%new = add i64 1, 2", ""),
    ("%new = fdiv double 1.0, 3.0", ""),
    ("%new = bitcast i16 1 to half", ""),
    ("%new = udiv i32 1, 0", ""),
    ("%new = sdiv i32 1, 0", ""),
    ("%new = urem i32 1, 0", ""),
    ("%new = inttoptr i32 1 to i32*", ""),
    ("%new = insertelement <2 x float> undef, float 1.0, i32 0", ""),
    ("%new = insertvalue { i32 } zeroinitializer, i32 1, 0", ""),
    ("%new = extractvalue { i32 } zeroinitializer, 0", ""),
    ("%new = alloca [2 x [2 x i32]]", ""),
    ("%new = alloca <4 x float>", ""),
    ("%new = alloca i32*", ""),
    ("%new = alloca { i32, [2 x [2 x float]] }", ""),
    (
        "%old = alloca [2 x i32]\n  %new = getelementptr [2 x i32], [2 x i32]* %old, i32 0, i32 2",
        "",
    ),
    ("%old = alloca i32\n  %new = bitcast i32* %old to double*", ""),
    ("%old = alloca i32\n  %new = bitcast i32* %old to float*", ""),
    ("%old = alloca i32\n  %new = atomicrmw add i32* %old, i32 1 seq_cst", ""),
    ("store i32 1, i32 addrspace(3)* @new", "@new = addrspace(3) global i32 undef"),
    ("%new = load i32, i32* @new", "@new = internal global i32 1"),
    ("%new = load i32, i32* @new", "@new = private global i32 1"),
    ("%new = load i32, i32* @new", "@new = external global i32"),
    ("", "@new = internal global i32 1"),
    ("", "declare void @new()"),
    ("call void @new()", "declare void @new()"),
    ("call void @new()", "define internal void @new() {\n  ret void\n}"),
    ("call void @new()", "define internal void @new() {\n  call void @new()\n  ret void\n}"),
    ("", "!dx.other = !{!0}"),
)

# Calls of ops that some stage or shader model lacks: result, function, arguments.
_OPS = (
    ("i32", "threadId.i32", "i32 93, i32 0"),
    ("i32", "flattenedThreadIdInGroup.i32", "i32 96"),
    ("i32", "viewID.i32", "i32 138"),
    ("i32", "coverage.i32", "i32 91"),
    ("i32", "innerCoverage.i32", "i32 92"),
    ("i32", "primitiveID.i32", "i32 108"),
    ("i32", "outputControlPointID.i32", "i32 107"),
    ("i32", "instanceID.i32", "i32 141"),
    ("i32", "waveGetLaneIndex", "i32 111"),
    ("i32", "dot4AddPacked.i32", "i32 163, i32 0, i32 1, i32 2"),
    ("i1", "isHelperLane.i1", "i32 221"),
    ("float", "unary.f32", "i32 83, float 1.0"),
    ("float", "unary.f32", "i32 23, float 0x7FF0000000000000"),
    ("float", "quadOp.f32", "i32 123, float 1.0, i8 0"),
    ("double", "unary.f64", "i32 13, double 1.0"),
    ("void", "discard", "i32 82, i1 true"),
    ("void", "emitStream", "i32 97, i8 1"),
    ("void", "barrier", "i32 80, i32 2"),
    ("void", "barrier", "i32 80, i32 9"),
    ("void", "barrierByMemoryType", "i32 244, i32 2, i32 2"),
    ("void", "barrierByMemoryType", "i32 244, i32 8, i32 4"),
    ("void", "setMeshOutputCounts", "i32 168, i32 1, i32 1"),
)

_ATTACHMENTS = (
    ("dx.precise", "!{i32 1}"),
    ("dx.precise", "!{i32 2}"),
    ("dx.nonuniform", "!{i32 1}"),
    ("dx.controlflow.hints", 'distinct !{!9999, !"dx.controlflow.hints", i32 1}'),
    ("dx.controlflow.hints", 'distinct !{!9999, !"dx.controlflow.hints", i32 1, i32 2}'),
    ("dx.controlflow.hints", 'distinct !{!9999, !"dx.controlflow.hints", i32 5}'),
    ("llvm.loop", "distinct !{!9999}"),
    ("llvm.loop", 'distinct !{!9999, !9998}\n!9998 = !{!"llvm.loop.mustprogress"}'),
    ("llvm.loop", 'distinct !{!9999, !9998}\n!9998 = !{!"llvm.loop.unroll.disable"}'),
    ("range", "!{i32 0, i32 4}"),
    ("tbaa", '!{!"root"}'),
    ("invariant.load", "!{}"),
)

_SYNONYMS = (
    ("add", "sub", "mul", "udiv", "sdiv", "urem", "shl", "and"),
    ("fadd", "fmul", "fdiv", "frem"),
    ("internal", "private", "external"),
    ("global", "constant"),
    ("seq_cst", "monotonic", "acquire", "release"),
    ("true", "false"),
    ("nounwind", "readnone", "readonly", "noinline", "noreturn", '"other"="1"'),
    ('"ps"', '"vs"', '"gs"', '"hs"', '"ds"', '"cs"', '"ms"', '"as"', '"lib"'),
    ('"SV_Position"', '"SV_Target"', '"SV_Depth"', '"SV_ClipDistance"', '"TEXCOORD"', '"COLOR"'),
    ('"dxil-ms-dx"', '"dxil-pc-shadermodel6.0-compute"'),
)


def _edit(
    text: str, random: Random, lines: str, pattern: str, change: Callable[[re.Match[str]], str]
) -> str:
    """Change one match of `pattern` within the lines that match `lines`."""
    piece = re.compile(pattern)
    spans = [line.span() for line in re.finditer(lines, text, re.MULTILINE)]
    found = [match for span in spans for match in piece.finditer(text, *span)]
    if not found:
        return text
    match = random.choice(found)
    return text[: match.start()] + change(match) + text[match.end() :]


def _nearby(number: int, random: Random) -> int:
    return random.choice(
        [
            number + 1,
            number - 1,
            number * 2,
            number ^ 1 << random.randrange(17),
            *random.sample(_EDGES, 3),
        ]
    )


def _change_number(lines: str, pattern: str = _NUMBER) -> Callable[[str, Random], str]:
    return lambda text, random: _edit(
        text, random, lines, pattern, lambda match: str(_nearby(int(match[0]), random))
    )


def _change_opcode(text: str, random: Random) -> str:
    def change(match: re.Match[str]) -> str:
        return str(abs(int(match[0]) + random.choice([-3, -2, -1, 1, 2, 3, 60, 400])))

    return _edit(text, random, _OP_CALL, r"(?<=\(i32 )\d+", change)


def _undefine(text: str, random: Random) -> str:
    return _edit(text, random, _CODE, rf"({_TYPE}) [%\d][\w.+]*", lambda it: f"{it[1]} undef")


def _make_zero(text: str, random: Random) -> str:
    operand = rf"({_TYPE}) (?:undef|%[\w.]+)"
    return _edit(text, random, _CODE, operand, lambda it: f"{it[1]} zeroinitializer")


def _use_other_value(text: str, random: Random) -> str:
    def change(match: re.Match[str]) -> str:
        function = text[text.rfind("\ndefine", 0, match.start()) : match.end() + 200]
        others: list[str] = re.findall(rf"{re.escape(match[1])} %[\w.]+", function)
        return random.choice(others or [match[0]])

    return _edit(text, random, _CODE, rf"({_TYPE}) (?:undef|%[\w.]+|\d+\b)", change)


def _use_other_handle(text: str, random: Random) -> str:
    handle = r"%dx\.types\.\w*Handle %[\w.]+"
    return _edit(
        text, random, _CODE, handle, lambda it: random.choice(re.findall(handle, text[: it.end()]))
    )


def _delete_or_repeat(text: str, random: Random) -> str:
    statement = r"^  (?:call void|store).*\n"
    return _edit(text, random, statement, r"(?s).+", lambda it: it[0] * random.choice([0, 0, 2]))


def _swap_lines(text: str, random: Random) -> str:
    return _edit(text, random, r"^  .*\n  .*\n", r"(.*\n)(.*\n)", lambda it: it[2] + it[1])


def _retarget(text: str, random: Random) -> str:
    label = r"label %[\w.]+"
    return _edit(text, random, _CODE, label, lambda _: random.choice(re.findall(label, text)))


def _change_ending(text: str, random: Random) -> str:
    endings = ["  ret void", "  unreachable", "  br label %new\nnew:\n  br label %new"]
    return _edit(text, random, r"^  (?:ret|br) .*", r".+", lambda _: random.choice(endings))


def _insert(text: str, random: Random, code: str, declaration: str) -> str:
    changed = _edit(text, random, r"^  (?:ret|br|call) ", r"  ", lambda _: f"  {code}\n  ")
    return f"{changed}\n{declaration}\n"


def _insert_instruction(text: str, random: Random) -> str:
    return _insert(text, random, *random.choice(_INSERTIONS))


def _insert_op(text: str, random: Random) -> str:
    result, name, arguments = random.choice(_OPS)
    callee = f"{result} @dx.op.{name}"
    types = ", ".join(argument.split()[0] for argument in arguments.split(", "))
    declaration = "" if f"declare {callee}(" in text else f"declare {callee}({types}) nounwind"
    prefix = "" if result == "void" else "%new = "
    return _insert(text, random, f"{prefix}call {callee}({arguments})", declaration)


def _attach(text: str, random: Random) -> str:
    kind, node = random.choice(_ATTACHMENTS)
    lines = random.choice([r"^  br .*", r"^  \S.*[^[\n]$"])
    return (
        _edit(text, random, lines, r".+", lambda it: f"{it[0]}, !{kind} !9999")
        + f"\n!9999 = {node}\n"
    )


def _change_word(text: str, random: Random) -> str:
    def pattern(words: Sequence[str]) -> str:
        return rf"(?<![\w.])(?:{'|'.join(words)})(?![\w.])"

    words = random.choice([words for words in _SYNONYMS if re.search(pattern(words), text)])
    return _edit(text, random, r"^.+", pattern(words), lambda _: random.choice(words))


def _resize_array(text: str, random: Random) -> str:
    arrays = re.findall(r"\[(\d+) x (\w+)\]", text)
    if not arrays:
        return text
    length, element = random.choice(arrays)
    new_length = random.choice([1, 2, 7168, 7169, 8192, 8193])
    return text.replace(f"[{length} x {element}]", f"[{new_length} x {element}]")


def _change_version(text: str, random: Random) -> str:
    """Another shader model with its DXIL version, or another validator version."""
    minor = random.randrange(9)
    name = random.choice(["dx.version", "dx.valver"])
    if name == "dx.version":
        text = re.sub(r'(!\{!"\w+", i32 6, i32 )\d+', rf"\g<1>{minor}", text)
    text = re.sub(rf"(?m)^!{name} = .*", f"!{name} = !{{!9999}}", text)
    return f"{text}\n!9999 = !{{i32 1, i32 {minor}}}\n"


def _change_reference(text: str, random: Random) -> str:
    choices = ["null", random.choice(re.findall(r"(?m)^!\d+", text))]
    return _edit(
        text, random, _METADATA, r"(?<=[ {])(?:!\d+|null)", lambda _: random.choice(choices)
    )


MODULE: dict[str, Callable[[str, Random], str]] = {
    "opcode": _change_opcode,
    "op operand": _change_number(_OP_CALL, rf"(?<!\(i32 )(?:{_NUMBER})"),
    "number in code": _change_number(r"^  (?!.*@dx\.op).*", r"(?<= )\d+\b"),
    "undefined operand": _undefine,
    "zero operand": _make_zero,
    "other value": _use_other_value,
    "other handle": _use_other_handle,
    "deleted or repeated": _delete_or_repeat,
    "swapped lines": _swap_lines,
    "branch target": _retarget,
    "block ending": _change_ending,
    "new instruction": _insert_instruction,
    "new op": _insert_op,
    "attachment": _attach,
    "keyword": _change_word,
    "array size": _resize_array,
    "version": _change_version,
    "number in metadata": _change_number(_METADATA),
    "number in an element": _change_number(r'^!\d+ = !\{i32 \d+, !".*'),
    "number in a resource": _change_number(r"^!\d+ = !\{i32 \d+, [%[].*"),
    "number in properties": _change_number(
        r"^!\d+ = !\{(?:i32 \d+|void \(\)\* @\S+)(?:, [!if][^,*\"]*)*\}"
    ),
    "metadata reference": _change_reference,
}
"""Changes to a listing without comments, by name."""


def split(container: bytes) -> list[Part]:
    """The parts of a well-formed container."""
    (count,) = struct.unpack_from("<I", container, 28)
    offsets = struct.unpack_from(f"<{count}I", container, 32)
    headers = [(at + 8, *struct.unpack_from("<4sI", container, at)) for at in offsets]
    return [(name, container[start : start + size]) for start, name, size in headers]


def join(parts: Sequence[Part]) -> bytes:
    """An unsigned container."""
    offsets = [32 + 4 * len(parts)]
    for _, data in parts:
        offsets.append(offsets[-1] + 8 + len(data))
    header = struct.pack(
        f"<4s16x3I{len(parts)}I", b"DXBC", 1, offsets[-1], len(parts), *offsets[:-1]
    )
    return header + b"".join(struct.pack("<4sI", name, len(data)) + data for name, data in parts)


def _flip(data: bytes, random: Random, start: int = 0, end: int | None = None) -> bytes:
    at = random.randrange(start, len(data) if end is None else end)
    return data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :]


def _change_part(
    container: bytes, random: Random, skipped: Sequence[bytes], change: Callable[[Part], list[Part]]
) -> bytes:
    parts = split(container)
    at = random.choice([at for at, (name, _) in enumerate(parts) if name not in skipped])
    return join([*parts[:at], *change(parts[at]), *parts[at + 1 :]])


def _flip_in_part(container: bytes, _: bytes, random: Random) -> bytes:
    skipped = [b"DXIL", b"ILDB", b"STAT"]
    return _change_part(container, random, skipped, lambda it: [(it[0], _flip(it[1], random))])


def _resize_part(container: bytes, _: bytes, random: Random) -> bytes:
    def change(part: Part) -> list[Part]:
        return [(part[0], random.choice([part[1][:-4], part[1] + bytes(4), b""]))]

    return _change_part(container, random, [], change)


def _drop_repeat_or_rename(container: bytes, _: bytes, random: Random) -> bytes:
    name = random.choice([b"PSG1", b"RTS0", b"RDAT", b"VERS", b"PRIV", b"RDEF", b"ISGN", b"ABCD"])
    return _change_part(
        container, random, [], lambda it: random.choice([[], [it, it], [it, (name, it[1])]])
    )


def _borrow_part(container: bytes, other: bytes, random: Random) -> bytes:
    name, data = random.choice(split(other))
    return join(list({**dict(split(container)), name: data}.items()))


def _flip_in_header(container: bytes, _: bytes, random: Random) -> bytes:
    """Not in the digest, which Microsoft's validator does not read."""
    return _flip(container, random, 20, 32 + 4 * len(split(container)))


def _flip_in_program(start: int, end: int | None) -> Callable[[bytes, bytes, Random], bytes]:
    def mutate(container: bytes, _: bytes, random: Random) -> bytes:
        parts = dict(split(container))
        parts[b"DXIL"] = _flip(parts[b"DXIL"], random, start, end)
        return join(list(parts.items()))

    return mutate


CONTAINER: dict[str, Callable[[bytes, bytes, Random], bytes]] = {
    "bit in a part": _flip_in_part,
    "part size": _resize_part,
    "part list": _drop_repeat_or_rename,
    "another shader's part": _borrow_part,
    "bit in the header": _flip_in_header,
    "bit in the program's header": _flip_in_program(0, 24),
    "bit in the bitcode": _flip_in_program(24, None),
}
"""Changes to a container, by name. Each may take from a second container."""
