"""What the benchmark measures. Each row yields lines of its report."""

import json
import shutil
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from plangrec_core import Detector, DeviceError
from plangrec_core.inference.devices import Device

from ... import peers
from . import arithmetic, trees
from .timing import Timing, median, on_cores, time_call, time_process

_SNIPPET_LINES = 5
_SNIPPETS_PER_REPEAT = 50
_WARM_UP_SNIPPETS = 10
_COLD_STARTS_PER_REPEAT = 5
_COUNTED_LINES = 300
_TREE_COPIES = (2, 20)
_SCRIPTS = sysconfig.get_path("scripts")
_CLEAN_OR_FINDINGS = (0, 1)


@dataclass
class Bench:
    """The inputs of one run. They are made when a row first asks for them."""

    model: Path | None
    load_lines: Callable[[], list[str]]
    source_files: trees.Files
    file_count: int
    repeats: int
    scratch: Path
    with_peers: bool

    @cached_property
    def lines(self) -> list[str]:
        return self.load_lines()

    @cached_property
    def snippets(self) -> list[str]:
        starts = range(0, len(self.lines), _SNIPPET_LINES)
        return ["\n".join(self.lines[start : start + _SNIPPET_LINES]) for start in starts]

    @cached_property
    def tree(self) -> tuple[Path, int]:
        """The folder to scan, and its number of files."""
        folder = self.scratch / "tree"
        return folder, trees.write_tree(self.source_files, self.file_count, folder)

    def command(self, device: Device, *arguments: str) -> list[str]:
        model = [f"--model={self.model}"] if self.model else []
        return [str(Path(_SCRIPTS, "plangrec")), *arguments, f"--device={device}", *model]

    def scan(self, folder: Path, device: Device = "cpu") -> tuple[Timing, Counter[str]]:
        """Time a whole scan, and count the files that each of its steps settled."""
        command = self.command(device, "scan", str(folder), "--format=json")
        timing, output = time_process(command, _CLEAN_OR_FINDINGS)
        return timing, Counter(json.loads(output)["settled"])

    def time_many(self, detector: Detector, texts: list[str]) -> Timing:
        """Time `detect_many` and the reading of its results, so that no work can be put off."""

        def read(some: list[str]) -> list[object]:
            return [
                (found.language, found.confidence, *found.candidates)
                for found in detector.detect_many(some)
            ]

        read(texts[:1000])
        return median(time_call(partial(read, texts)) for _ in range(self.repeats))


def scan(bench: Bench, device: Device = "cpu") -> Iterator[str]:
    """A scan against Magika's native command, which takes long enough for one run to do."""
    folder, files = bench.tree
    with on_cores(2) as cores:
        yield f"scan of {files:,} files, whole process, {cores}, {device}"
        runs = [bench.scan(folder, device) for _ in range(bench.repeats)]
        own, settled = median(timing for timing, _ in runs), runs[0][1]
        judged = settled.total()
        yield f"  PLangRec: {_rate(judged, 'files', own)}; {judged:,} judged by content"
        shares = (f"{step} {count / max(judged, 1):.1%}" for step, count in settled.items())
        yield f"  settled by: {', '.join(shares)}"
        if not bench.with_peers or device != "cpu":
            return
        if magika := shutil.which("magika", path=_SCRIPTS):
            other, _ = time_process([magika, "-r", str(folder)])
            yield f"  magika -r, one run: {_rate(files, 'files', other)}"
            yield _faster("Magika", other, own, judged / files)
        else:
            yield "  Magika is not installed; run: pip install magika"


def snippet(bench: Bench, device: Device = "cpu") -> Iterator[str]:
    """One warm five-line snippet against Magika's Python API and Guesslang."""
    count = _WARM_UP_SNIPPETS + _SNIPPETS_PER_REPEAT * bench.repeats
    texts = bench.snippets[:: max(1, len(bench.snippets) // count)][:count]
    with on_cores(2) as cores:
        yield f"one five-line snippet, warm, {cores}, {device}"
        detect = Detector(device, bench.model).detect
        own = _warm([time_call(partial(detect, text)) for text in texts])
        yield f"  PLangRec: {_milliseconds(own)}"
        for name, time_each in (
            _SNIPPET_PEERS.items() if bench.with_peers and device == "cpu" else ()
        ):
            try:
                other = _warm(time_each(texts))
            except peers.MissingPeerError as error:
                yield f"  {error}"
            else:
                yield f"  {name}: {_milliseconds(other)}"
                yield _faster(name, other, own)


def lines(bench: Bench, device: Device = "cpu") -> Iterator[str]:
    """`detect_many` from text to results whose candidates have been read."""
    count = len(bench.lines)
    with on_cores(1) as cores:
        detector = Detector(device, bench.model)
        yield f"detect_many on {count:,} distinct lines, {cores}, {device}"
        single = bench.time_many(detector, bench.lines)
        yield f"  one-line inputs: {_rate(count, 'lines', single)}"
        grouped = bench.time_many(detector, bench.snippets)
        yield f"  five-line inputs: {_rate(count, 'lines', grouped)}"


def limit(bench: Bench) -> Iterator[str]:
    """The rate on one-line inputs against what the core's arithmetic would allow."""
    sample = bench.lines[:: max(1, len(bench.lines) // _COUNTED_LINES)]
    with on_cores(1) as cores:
        detector = Detector("cpu", bench.model)
        line, meta = arithmetic.flops_per_line(detector.model_folder, sample)
        peak = arithmetic.peak_flops()
        timing = bench.time_many(detector, bench.lines)
    most = peak / (line + meta)
    share, cpu_share = (len(bench.lines) / seconds / most for seconds in timing[:2])
    yield f"arithmetic limit, {cores}"
    yield f"  a one-line input: {line:,.0f} FLOP in the line model, {meta:,.0f} in the meta-model"
    yield f"  sgemm peak: {peak / 1e9:.1f} GFLOP/s, which allows {most:,.0f} lines/s"
    yield f"  detect_many reaches {share:.0%} of that ({cpu_share:.0%} by CPU time)"


def cold(bench: Bench, device: Device = "cpu") -> Iterator[str]:
    """A new `plangrec detect` process against importing its two libraries, taking turns."""
    commands = [
        bench.command(device, "detect", f"--text={bench.snippets[0]}"),
        [sys.executable, "-c", "import numpy, onnxruntime"],
    ]
    with on_cores(2) as cores:
        rounds = [
            [time_process(command)[0] for command in commands]
            for _ in range(_COLD_STARTS_PER_REPEAT * bench.repeats)
        ]
    own, bare = map(median, zip(*rounds, strict=True))
    ratio = own.clock / bare.clock
    yield f"cold start, {cores}, {device}"
    yield f"  plangrec detect: {_milliseconds(own)}"
    yield f"  import numpy, onnxruntime: {_milliseconds(bare)}"
    yield f"  {ratio:.2f} x as long ({own.cpu / bare.cpu:.2f} x by CPU time)"


def tree(bench: Bench) -> Iterator[str]:
    """One scan of a tree, and one of a tree ten times as large."""
    timings = []
    with on_cores(2) as cores:
        yield f"scan of a tree ten times as large, one run each, {cores}, cpu"
        for copies in _TREE_COPIES:
            folder = bench.scratch / f"{copies}-copies"
            trees.link_copies(bench.tree[0], copies, folder)
            timing, settled = bench.scan(folder)
            timings.append(timing)
            yield f"  {copies * bench.tree[1]:,} files: {_rate(settled.total(), 'files', timing)}"
    small, large = timings
    yield (
        f"  {large.clock / small.clock:.1f} x the time ({large.cpu / small.cpu:.1f} x by CPU time),"
        f" {large.megabytes / small.megabytes:.2f} x the memory"
    )


def cuda(bench: Bench) -> Iterator[str]:
    """The rows that a GPU can change, if one can be used."""
    try:
        Detector("cuda", bench.model)
    except DeviceError as error:
        yield f"cuda rows not run: {error}"
        return
    for row in (lines, snippet, cold, scan):
        yield from row(bench, "cuda")


ROWS: dict[str, Callable[[Bench], Iterator[str]]] = {
    "scan": scan,
    "snippet": snippet,
    "lines": lines,
    "limit": limit,
    "cold": cold,
    "tree": tree,
    "cuda": cuda,
}


def _time_magika(texts: list[str]) -> list[Timing]:
    peers.require_module("Magika", "magika")
    from magika import Magika

    identify = Magika().identify_bytes
    return [time_call(partial(identify, text.encode())) for text in texts]


def _time_guesslang(texts: list[str]) -> list[Timing]:
    return [Timing(*seconds) for seconds in peers.guesslang().time_each(texts)]


_SNIPPET_PEERS = {"Guesslang": _time_guesslang, "Magika": _time_magika}


def _warm(timings: list[Timing]) -> Timing:
    return median(timings[_WARM_UP_SNIPPETS:])


def _memory(timing: Timing) -> str:
    return f", {timing.megabytes:.0f} MB" if timing.megabytes else ""


def _milliseconds(timing: Timing) -> str:
    return f"{1000 * timing.clock:.2f} ms (CPU {1000 * timing.cpu:.2f} ms){_memory(timing)}"


def _rate(count: int, unit: str, timing: Timing) -> str:
    return (
        f"{count / timing.clock:,.0f} {unit}/s in {timing.clock:.2f} s "
        f"(CPU {timing.cpu:.2f} s, {count / timing.cpu:,.0f}/s){_memory(timing)}"
    )


def _faster(name: str, theirs: Timing, ours: Timing, work_done: float = 1) -> str:
    ratio, cpu_ratio = work_done * theirs.clock / ours.clock, work_done * theirs.cpu / ours.cpu
    return f"  {ratio:.1f} x as fast as {name} ({cpu_ratio:.1f} x by CPU time)"
