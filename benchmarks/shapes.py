"""LLVM IR in the shapes that tend to make a compiler's time quadratic, at any size."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

_BUFFER = 'target("dx.RawBuffer", i32, 1, 0)'
_BIND = "@llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t"
_ELEMENT = "@llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t"


def _bind(name: str, register: int) -> str:
    return f"{name} = call {_BUFFER} {_BIND}(i32 0, i32 {register}, i32 1, i32 0, ptr null)"


def _element(name: str, index: str | int, buffer: str = "%buffer") -> str:
    return f"{name} = call ptr {_ELEMENT}({_BUFFER} {buffer}, i32 {index})"


def _shader(body: Iterable[str], definitions: Iterable[str] = ()) -> str:
    """A compute shader whose `body` makes `%result` from `%v0`, which it loads from `%buffer`."""
    lines = [
        'target triple = "dxilv1.0-unknown-shadermodel6.0-compute"',
        *definitions,
        "define void @main() #0 {",
        "entry:",
        _bind("%buffer", 0),
        "%thread = call i32 @llvm.dx.thread.id(i32 0)",
        _element("%own", "%thread"),
        "%v0 = load i32, ptr %own",
        *body,
        "store i32 %result, ptr %own",
        "ret void",
        "}",
        f"declare {_BUFFER} {_BIND}(i32, i32, i32, i32, ptr)",
        f"declare ptr {_ELEMENT}({_BUFFER}, i32)",
        "declare i32 @llvm.dx.thread.id(i32)",
        "declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)",
        'attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }',
    ]
    return "\n".join(lines) + "\n"


def _stir(name: str, value: str, salt: int) -> Iterator[str]:
    """Arithmetic that no optimizer can shorten."""
    yield f"{name}.square = mul i32 {value}, {value}"
    yield f"{name} = xor i32 {name}.square, {salt + 1}"


def _result(value: str) -> str:
    return f"%result = add i32 {value}, %thread"


def empty() -> str:
    """The shader that every shape extends."""
    return _shader([_result("%v0")])


def _long_block(size: int) -> str:
    body = []
    for i in range(size):
        body += [_element(f"%p{i}", i), f"%l{i} = load i32, ptr %p{i}"]
        body += [f"%s{i} = add i32 %v{i}, %l{i}", *_stir(f"%v{i + 1}", f"%s{i}", i)]
        body += [f"store i32 %v{i + 1}, ptr %p{i}"]
    return _shader([*body, _result(f"%v{size}")])


def _branches(size: int) -> str:
    """Unoptimized code: every `if` has a local of its own, and both arms update shared ones."""
    body = [f"%local{i} = alloca i32" for i in range(size)]
    for name in "abcd":
        body += [f"%{name} = alloca i32", f"store i32 %v0, ptr %{name}"]
    for i in range(size):
        body += [f"%test{i} = load i32, ptr %a", f"store i32 %test{i}, ptr %local{i}"]
        body += [f"%c{i} = icmp ult i32 %test{i}, {i + 2}"]
        body += [f"br i1 %c{i}, label %then{i}, label %else{i}"]
        for arm, names in ((f"then{i}", "abc"), (f"else{i}", "dca")):
            body += [f"{arm}:", f"%{arm}.0 = load i32, ptr %local{i}"]
            for step, name in enumerate(names):
                value = f"%{arm}.{step + 1}"
                body += [f"{value}.old = load i32, ptr %{name}"]
                body += [f"{value}.sum = add i32 {value}.old, %{arm}.{step}"]
                body += [*_stir(value, f"{value}.sum", i), f"store i32 {value}, ptr %{name}"]
            body += [f"br label %join{i}"]
        body += [f"join{i}:"]
    return _shader([*body, "%result = load i32, ptr %a"])


def _nested_ifs(size: int) -> str:
    body = ["br label %in0"]
    for i in range(size):
        body += [f"in{i}:", *_stir(f"%v{i + 1}", f"%v{i}", i)]
        body += [f"%c{i} = icmp ugt i32 %v{i + 1}, 7"]
        body += [f"br i1 %c{i}, label %in{i + 1}, label %out{i}"]
    body += [f"in{size}:", f"br label %out{size}", f"out{size}:"]
    body += [f"%w{size} = add i32 %v{size}, 1"]
    for i in reversed(range(size)):
        body += [f"br label %out{i}", f"out{i}:"]
        body += [f"%m{i} = phi i32 [ %v{i}, %in{i} ], [ %w{i + 1}, %out{i + 1} ]"]
        body += _stir(f"%w{i}", f"%m{i}", i)
    return _shader([*body, _result("%w0")])


def _nested_loops(size: int) -> str:
    body = []
    for i in range(size):
        outside = f"%head{i - 1}" if i else "%entry"
        body += [f"br label %head{i}", f"head{i}:"]
        body += [f"%v{i + 1} = phi i32 [ %v{i}, {outside} ], [ %w{i}, %latch{i} ]"]
    body += [f"%w{size} = add i32 %v{size}, 1", f"br label %latch{size - 1}"]
    for i in reversed(range(size)):
        outside = f"%latch{i - 1}" if i else "%exit"
        body += [f"latch{i}:", *_stir(f"%w{i}", f"%w{i + 1}", i)]
        body += [f"%c{i} = icmp ult i32 %w{i}, 7", f"br i1 %c{i}, label %head{i}, label {outside}"]
    return _shader([*body, "exit:", _result("%w0")])


def _counted_loops(size: int) -> str:
    body = ["br label %after0", "after0:"]
    for i in range(size):
        body += [f"br label %loop{i}", f"loop{i}:"]
        body += [f"%i{i} = phi i32 [ 0, %after{i} ], [ %next{i}, %loop{i} ]"]
        body += [f"%s{i} = phi i32 [ %v{i}, %after{i} ], [ %v{i + 1}, %loop{i} ]"]
        body += [*_stir(f"%v{i + 1}", f"%s{i}", i), f"%next{i} = add i32 %i{i}, 1"]
        body += [f"%c{i} = icmp ult i32 %next{i}, 3"]
        body += [f"br i1 %c{i}, label %loop{i}, label %after{i + 1}", f"after{i + 1}:"]
    return _shader([*body, _result(f"%v{size}")])


def _wide_phi(size: int) -> str:
    body = ["br label %step0"]
    for i in range(size):
        body += [f"step{i}:", *_stir(f"%v{i + 1}", f"%v{i}", i)]
        body += [f"%c{i} = icmp eq i32 %v{i + 1}, %thread"]
        body += [f"br i1 %c{i}, label %exit, label %step{i + 1}"]
    incoming = ", ".join(f"[ %v{i}, %step{i} ]" for i in range(size + 1))
    return _shader(
        [*body, f"step{size}:", "br label %exit", "exit:", f"%result = phi i32 {incoming}"]
    )


def _wide_switch(size: int) -> str:
    cases = " ".join(f"i32 {3 * i}, label %case{i}" for i in range(size))
    body = [f"switch i32 %v0, label %exit [ {cases} ]"]
    for i in range(size):
        body += [f"case{i}:", f"%s{i} = add i32 %thread, {i}", *_stir(f"%w{i}", f"%s{i}", i)]
        body += ["br label %exit"]
    incoming = ", ".join(f"[ %w{i}, %case{i} ]" for i in range(size))
    return _shader([*body, "exit:", f"%result = phi i32 [ 0, %entry ], {incoming}"])


def _call_chain(size: int) -> str:
    functions = []
    for i in range(size):
        functions += [f"define internal i32 @f{i}(i32 %x) {{", *_stir("%y", "%x", i)]
        inner = f"call i32 @f{i - 1}(i32 %y)" if i else "add i32 %y, 1"
        functions += [f"%z = {inner}", "%sum = add i32 %z, %x", "ret i32 %sum", "}"]
    return _shader([f"%result = call i32 @f{size - 1}(i32 %v0)"], functions)


def _resources(size: int) -> str:
    body = []
    for i in range(size):
        body += [_bind(f"%b{i}", i + 1), _element(f"%p{i}", f"%v{i}", f"%b{i}")]
        body += [f"%v{i + 1} = load i32, ptr %p{i}"]
    return _shader([*body, _result(f"%v{size}")])


def _local_array(size: int) -> str:
    """Written element by element, copied whole, then indexed by a variable."""
    array = f"[{size} x i32]"
    body = [f"%array = alloca {array}", f"%copy = alloca {array}"]
    for i in range(size):
        body += [f"%p{i} = getelementptr {array}, ptr %array, i32 0, i32 {i}"]
        body += [*_stir(f"%v{i + 1}", f"%v{i}", i), f"store i32 %v{i + 1}, ptr %p{i}"]
    body += [f"call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr %array, i32 {4 * size}, i1 false)"]
    body += [f"%chosen = getelementptr {array}, ptr %copy, i32 0, i32 %thread"]
    return _shader([*body, "%result = load i32, ptr %chosen"])


def _constant_table(size: int) -> str:
    array = f"[{size} x i32]"
    values = ", ".join(f"i32 {i * 2654435761 % 2**31}" for i in range(size))
    body = [f"%chosen = getelementptr {array}, ptr @table, i32 0, i32 %v0"]
    body += ["%result = load i32, ptr %chosen"]
    return _shader(body, [f"@table = internal constant {array} [{values}]"])


@dataclass(frozen=True)
class Shape:
    """A family of shaders; `size` is that of the smaller of the two that are compared."""

    unit: str
    size: int
    text: Callable[[int], str]


SHAPES = (
    Shape("loads and stores in one block", 500, _long_block),
    Shape("branches over locals", 150, _branches),
    Shape("nested ifs", 300, _nested_ifs),
    Shape("nested loops", 300, _nested_loops),
    Shape("counted loops", 300, _counted_loops),
    Shape("exits into one phi", 500, _wide_phi),
    Shape("cases of one switch", 500, _wide_switch),
    Shape("calls in a chain", 500, _call_chain),
    Shape("resources", 300, _resources),
    Shape("elements of a local array", 500, _local_array),
    Shape("constants in a table", 5000, _constant_table),
)
