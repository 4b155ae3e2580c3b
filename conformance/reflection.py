#!/usr/bin/env python3
"""Compares what ID3D12ShaderReflection says of a compiler's output with what it says of DXC's.

Compared are bindings, signatures, thread counts, required features, and each buffer's variables
with their sizes, use, scalars and members' offsets. Clang's IR records no more than that: not the
names of a struct's members, nor whether an integer is signed or an array of vectors is a matrix.
"""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from ctypes import byref, c_char_p, c_uint8, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from corpus import MismatchError, RefusedError, Source, check_all
from dxc import Dxc, call_slot

# Vtable slots. Only the shader's own interface starts with IUnknown's three.
_SHADER_DESC, _BUFFER, _BINDING, _INPUT, _OUTPUT = 3, 4, 6, 7, 8
_THREAD_GROUP_SIZE, _REQUIRES_FLAGS = 20, 21
_DESC, _CHILD = 0, 1
_STRUCT = 5
_SIGNED = {1: 2, 19: 2, 59: 58, 62: 61}
"""From bool and the unsigned types to the signed type of their width."""


def _record(*fields: tuple[Any, str]) -> Any:
    """A C struct, from each type and the names of the consecutive fields that have it."""
    layout = [(name, kind) for kind, names in fields for name in names.split()]
    return type("Record", (ctypes.Structure,), {"_fields_": layout})


_Shader = _record(
    (c_uint32, "version"),
    (c_char_p, "_creator"),
    (c_uint32, "flags buffers bindings inputs outputs"),
    (c_uint32 * 32, "_rest"),
)
_Binding = _record(
    (c_char_p, "name"), (c_uint32, "type register count flags returns dimension samples space _id")
)
_Parameter = _record(
    (c_char_p, "name"),
    (c_uint32, "index register system_value type"),
    (c_uint8, "mask used"),
    (c_uint32, "stream precision"),
)
_Buffer = _record((c_char_p, "name"), (c_uint32, "type variables size flags"))
_Variable = _record((c_char_p, "name"), (c_uint32, "offset size flags"), (c_uint32 * 7, "_rest"))
_Type = _record((c_uint32, "kind type rows columns elements members offset"), (c_char_p, "name"))


def _read(record: Any, pointer: c_void_p, slot: int, *args: int) -> Any:
    value = record()
    if call_slot(pointer, slot, ctypes.c_int32, *args, byref(value)) < 0:
        raise OSError(f"reflection refused slot {slot}")
    return value


def _show(value: Any) -> str:
    return " ".join(
        f"{name}={getattr(value, name)}" for name, _ in value._fields_ if name[0] != "_"
    )


def _child(pointer: c_void_p, slot: int, *args: int) -> c_void_p:
    return c_void_p(call_slot(pointer, slot, c_void_p, *args))


def _layout(ty: c_void_p) -> str:
    """The count and type of a variable's scalars, or in brackets the layouts of its members."""
    desc = _read(_Type, ty, _DESC)
    count = max(desc.elements, 1)
    if desc.kind != _STRUCT:
        return f"{count * desc.rows * desc.columns}x{_SIGNED.get(desc.type, desc.type)}"
    members = [_child(ty, _CHILD, index) for index in range(desc.members)]
    text = " ".join(f"{_read(_Type, it, _DESC).offset}:{_layout(it)}" for it in members)
    return f"{count}x[{text}]"


def _buffers(shader: c_void_p, count: int) -> Iterator[str]:
    for buffer in (_child(shader, _BUFFER, index) for index in range(count)):
        desc = _read(_Buffer, buffer, _DESC)
        yield f"buffer {_show(desc)}"
        for variable in (_child(buffer, _CHILD, index) for index in range(desc.variables)):
            layout = _layout(_child(variable, _CHILD))
            yield f"variable of {desc.name} {_show(_read(_Variable, variable, _DESC))} {layout}"


def describe(dxc: Dxc, container: bytes) -> list[str]:
    """One line for each fact."""
    reflection = dxc.reflect(container)
    shader = reflection.pointer
    desc = _read(_Shader, shader, _SHADER_DESC)
    threads = [c_uint32() for _ in range(3)]
    call_slot(shader, _THREAD_GROUP_SIZE, c_uint32, *map(byref, threads))
    lines = [
        _show(desc),
        f"threads {[count.value for count in threads]}",
        f"requires {call_slot(shader, _REQUIRES_FLAGS, c_uint64):#x}",
    ]
    for label, record, slot, count in (
        ("binding", _Binding, _BINDING, desc.bindings),
        ("input", _Parameter, _INPUT, desc.inputs),
        ("output", _Parameter, _OUTPUT, desc.outputs),
    ):
        lines += (f"{label} {_show(_read(record, shader, slot, at))}" for at in range(count))
    return sorted([*lines, *_buffers(shader, desc.buffers)])


def check(dxc: Dxc, compiler: Sequence[str], source: Source, _: Path) -> None:
    """Require the same facts of both compilers' containers."""
    theirs, ours = dxc.compile(source.path, source.flags), source.compile(compiler)
    if not (theirs.ok and ours.ok):
        raise RefusedError
    expected, actual = describe(dxc, theirs.output), describe(dxc, ours.output)
    lines = [f"only DXC's: {line}" for line in expected if line not in actual]
    lines += [f"only ours:  {line}" for line in actual if line not in expected]
    if lines:
        raise MismatchError("\n".join(lines))


if __name__ == "__main__":
    sys.exit(check_all(__doc__, check))
