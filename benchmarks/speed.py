"""Time and memory, beside each peer. Both sides of a sample are measured back to back."""

import re
import shlex
from collections.abc import Sequence

from results import Results, Row, Unit
from timing import Command, in_process, peak_memory, run, whole_process
from tools import Tools
from workloads import Workload

# Processes that take tens of milliseconds are run less often, to keep the whole run short.
_SLOW_RUNS = 2
_BATCH_COPIES = 4
_STEP_TIME = re.compile(r"^ *([\d.]+) ms .*%  (.+)$", re.MULTILINE)


def llvm_ir(tools: Tools, workloads: Sequence[Workload], results: Results) -> None:
    """The same optimized IR through both back ends."""
    peer = "LLVM 21's back end"
    rust = Row("LLVM IR, Rust API", peer, Unit.SECONDS, 5)
    c = Row("LLVM IR, C API", peer, Unit.SECONDS, 5)
    process = Row("LLVM IR, whole process", peer, Unit.SECONDS, 5)
    memory = Row("LLVM IR, peak memory", peer, Unit.BYTES, 4)
    results.speed += [rust, c, process, memory]
    for workload in workloads:
        name, ir, output = workload.shader.name, workload.llvm_ir, tools.output
        if ir is None:
            continue
        with results.noting_refusal(name):
            llvm_time = in_process([tools.llvm_driver], ir, output)
            rust.add(name, in_process(tools.driver("dxilc"), ir, output), llvm_time)
            c.add(name, in_process([tools.c_driver], ir, output), llvm_time)
            ours, theirs = tools.dxilc(ir, "-Fo", output), tools.llvm(ir, output)
            process.add(
                name, whole_process(tools.scratch, ours), whole_process(tools.scratch, theirs)
            )
            memory.add(name, peak_memory(ours), peak_memory(theirs))


def wgsl(tools: Tools, workloads: Sequence[Workload], results: Results) -> None:
    """From WGSL's text, so both sides pay for naga's parser and validator."""
    library = Row("WGSL, Rust API", "naga, then DXC", Unit.SECONDS, 10)
    process = Row("WGSL, whole process", "naga, then DXC", Unit.SECONDS, 5)
    results.speed += [library, process]
    for workload in workloads:
        shader, output = workload.shader, tools.output
        if not shader.is_wgsl or workload.dxc_container is None:
            continue
        with results.noting_refusal(shader.name):
            drivers = tools.driver("dxilc"), tools.dxc_driver(shader)
            times = [
                in_process(side, shader.source, output, shader.driver_flags) for side in drivers
            ]
            library.add(shader.name, *times)
            commands = tools.dxilc(*shader.arguments, "-Fo", output), tools.dxc(shader, output)
            process.add(shader.name, *(whole_process(tools.scratch, side) for side in commands))


def hlsl(tools: Tools, workloads: Sequence[Workload], results: Results) -> None:
    """From HLSL to a validated container, as a build system would run each."""
    with_llvm = Row("HLSL, whole process", "clang 21 with LLVM, then dxv", Unit.SECONDS, 2)
    with_dxc = Row("HLSL, whole process", "DXC", Unit.SECONDS)
    results.speed += [with_llvm, with_dxc]
    for workload in workloads:
        shader, output = workload.shader, tools.output
        if not (workload.llvm_is_valid and workload.dxc_container and workload.parses):
            continue
        with results.noting_refusal(shader.name):
            command = tools.dxilc(*shader.arguments, "-Fo", output)
            ours = whole_process(tools.scratch, command, runs=_SLOW_RUNS)
            llvm = tools.clang(shader, "-Fo", output), tools.dxv(output, output)
            results.hlsl_split.add(shader.name, *_back_end_and_clang(command))
            with_llvm.add(shader.name, ours, whole_process(tools.scratch, *llvm, runs=_SLOW_RUNS))
            with_dxc.add(
                shader.name,
                ours,
                whole_process(tools.scratch, tools.dxc(shader, output), runs=_SLOW_RUNS),
            )


def _back_end_and_clang(command: Command) -> tuple[float, float]:
    table = run([*command, "--time-passes"]).stderr
    steps = {name: float(time) / 1000 for time, name in _STEP_TIME.findall(table)}
    return steps["total"] - steps["clang"], steps["clang"]


def validation(tools: Tools, workloads: Sequence[Workload], results: Results) -> None:
    """DXC's containers, from their bytes to a verdict."""
    row = Row("Validation, Rust API", "Microsoft's validator", Unit.SECONDS, 5)
    results.speed.append(row)
    for workload in workloads:
        name, container = workload.shader.name, workload.dxc_container
        if container is None:
            continue
        with results.noting_refusal(name):
            drivers = tools.driver("validate"), tools.driver("dxv")
            row.add(
                name,
                *(in_process(side, container, tools.output, seconds=0.004) for side in drivers),
            )


def batch(tools: Tools, workloads: Sequence[Workload], results: Results) -> None:
    """One list of IR files on two threads, and on one."""
    row = Row("`dxilc batch -j 2`", "`-j 1`", Unit.SECONDS, 1.8)
    results.speed.append(row)
    inputs = [w.llvm_ir for w in workloads if w.llvm_ir and w.shader.name not in results.refused]
    jobs = [
        [str(ir), "-Fo", f"{tools.scratch / str(i)}.dxil"]
        for i, ir in enumerate(inputs * _BATCH_COPIES)
    ]
    listing = tools.work / "batch.txt"
    listing.write_text("".join(f"{shlex.join(job)}\n" for job in jobs), encoding="utf-8")
    with results.noting_refusal("batch"):
        times = [
            whole_process(tools.scratch, tools.dxilc("batch", listing, "-j", threads))
            for threads in "21"
        ]
        row.add(f"{len(jobs)} shaders", *times)
