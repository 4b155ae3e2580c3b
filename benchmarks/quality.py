"""How much code dxilc writes, beside DXC's for the same source. DXC prints both listings."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from dxc import Dxc
from results import Results, Row, Unit
from timing import run
from tools import Tools
from workloads import Workload

# A listing indents instructions by two spaces, and a switch's cases by four.
_COUNTED = {
    "Instructions": r"^  [^ \]]",
    "Resource loads": r"call .* @dx\.op\.(?:buffer|rawBuffer|texture)Load\.",
    "Cbuffer loads": r"call .* @dx\.op\.cbufferLoad",
    "Dynamically indexed locals": r"= alloca ",
    "Branches": r"^  (?:br i1|switch) ",
}
_SIZE = "Container size"


def measure(tools: Tools, workloads: Sequence[Workload], results: Results) -> None:
    """Leaves each pair of listings in the folder `listings`, for comparing them."""
    folder = tools.work / "listings"
    folder.mkdir(exist_ok=True)
    rows = {
        (language, what): Row(what, language, Unit.BYTES if what == _SIZE else Unit.COUNT)
        for language in ("HLSL", "WGSL")
        for what in (*_COUNTED, _SIZE)
    }
    results.quality += rows.values()
    dxc = Dxc()

    def compiled(workload: Workload) -> Path | None:
        shader = workload.shader
        output = folder / f"{re.sub('[/:]', '-', shader.name)}.dxil"
        with results.noting_refusal(shader.name):
            run(tools.dxilc(*shader.arguments, "-Fo", output))
            return output
        return None

    def counts(container: Path, listing: Path) -> dict[str, int]:
        data = container.read_bytes()
        text = dxc.disassemble(data).output.rstrip(b"\0").decode()
        listing.write_text(text, encoding="utf-8")
        found = {what: len(re.findall(form, text, re.MULTILINE)) for what, form in _COUNTED.items()}
        return found | {_SIZE: len(data)}

    chosen = [workload for workload in workloads if workload.dxc_container and workload.parses]
    with ThreadPoolExecutor(cpu_count()) as pool:
        for workload, container in zip(chosen, pool.map(compiled, chosen), strict=True):
            if container and workload.dxc_container:
                ours = counts(container, container.with_suffix(".dxilc.ll"))
                theirs = counts(workload.dxc_container, container.with_suffix(".dxc.ll"))
                language = "WGSL" if workload.shader.is_wgsl else "HLSL"
                for what, count in ours.items():
                    rows[language, what].add(workload.shader.name, count, theirs[what])
