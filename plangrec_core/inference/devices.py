"""A graph on the device that was asked for, never silently on another."""

import contextlib
import io
import os
import threading
from functools import partial
from pathlib import Path
from typing import Literal, get_args

from ..errors import DeviceError

# Its official builds otherwise store a device id and report each session to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
try:
    import onnxruntime
    from onnxruntime import InferenceSession as Session
except ImportError as error:
    # Removing one of the two packages that share its folder leaves the other without its files.
    raise DeviceError(
        f"ONNX Runtime is missing or damaged ({error}); "
        "run: pip uninstall -y onnxruntime onnxruntime-gpu && pip install onnxruntime"
    ) from error

Device = Literal["auto", "cpu", "cuda"]
CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"

GPU_INSTALL_COMMANDS = (
    "pip uninstall -y onnxruntime onnxruntime-gpu",
    'pip install "onnxruntime-gpu[cuda,cudnn]"',
)

LARGE_BATCH_LINES = 512
"""`auto` keeps smaller batches on the CPU."""
LINES_BEFORE_CUDA = 100_000
"""`auto` starts CUDA once large batches add up to this: a few seconds of CPU, as starting takes."""

_FATAL_ONLY = 4
_PRELOADING = threading.Lock()


class LineSessions:
    """The line graph's sessions, and the choice between them for each batch."""

    def __init__(self, graph: Path, device: Device, threads: int) -> None:
        if device not in get_args(Device):
            raise DeviceError(f"unknown device {device!r}: use auto, cpu or cuda")
        self._open_cuda = partial(cuda_session, graph, threads)
        self.first = self._open_cuda() if device == "cuda" else cpu_session(graph, threads)
        self.gpu = self.first if device == "cuda" else None
        self._may_start = device == "auto" and has_gpu_package()
        self._large_lines = 0
        self._lock = threading.Lock()

    def choose(self, lines: int) -> Session:
        """Return the session for this many lines, starting CUDA if the job has earned it."""
        if lines < LARGE_BATCH_LINES:
            return self.first
        with self._lock:
            self._large_lines += lines
            starting = self._may_start and self._large_lines >= LINES_BEFORE_CUDA
            self._may_start &= not starting
        if starting:
            with contextlib.suppress(DeviceError):
                self.gpu = self._open_cuda()
        return self.gpu or self.first

    def give_up_gpu(self, error: Exception) -> None:
        """After a failure on the GPU, let `auto` go on without it; for `cuda`, raise."""
        if self.gpu is self.first:
            raise DeviceError(f"CUDA failed ({first_line(error)})") from error
        self.gpu = None


def cpu_session(graph: Path, threads: int) -> Session:
    """Load a graph on the CPU."""
    return _open(graph, threads, CPU)


def cuda_session(graph: Path, threads: int) -> Session:
    """Load a graph on CUDA, or raise DeviceError."""
    if not has_gpu_package():
        commands = " && ".join(GPU_INSTALL_COMMANDS)
        problem = package_clash() or "CUDA needs the onnxruntime-gpu package"
        raise DeviceError(f"{problem}; run: {commands}")
    onnxruntime.set_default_logger_severity(_FATAL_ONLY)
    cause = ""
    try:
        cause = _preload_libraries()
        session = _open(graph, threads, (CUDA, {"use_tf32": "0"}))
        if CUDA in session.get_providers():
            return session
    except Exception as error:  # ONNX Runtime's errors share no narrower base class.
        cause = cause or str(error)
    raise DeviceError(
        "onnxruntime-gpu is installed but CUDA did not load: it needs an NVIDIA GPU and driver, "
        f"and the CUDA and cuDNN libraries ({first_line(cause) or 'no reason given'})"
    )


def has_gpu_package() -> bool:
    """Tell whether this build of ONNX Runtime has CUDA, without starting it."""
    return CUDA in onnxruntime.get_available_providers()


def runtime_version() -> str:
    """Return ONNX Runtime's version."""
    return str(onnxruntime.__version__)


def package_clash() -> str | None:
    """Say what is wrong if both onnxruntime packages are installed."""
    from importlib import metadata  # Too slow an import for every start.

    try:
        cpu, gpu = metadata.version("onnxruntime"), metadata.version("onnxruntime-gpu")
    except metadata.PackageNotFoundError:
        return None
    outcome = (
        "the GPU files came last, but changing or removing either package breaks the other"
        if has_gpu_package()
        else "the CPU files came last, so CUDA is not available"
    )
    return (
        f"onnxruntime {cpu} and onnxruntime-gpu {gpu} are both installed, "
        f"in one shared folder: {outcome}"
    )


def first_line(cause: object) -> str:
    """Shorten one of ONNX Runtime's reports."""
    return str(cause).strip().partition("\n")[0][:300]


def _open(graph: Path, threads: int, provider: str | tuple[str, dict[str, str]]) -> Session:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Bytes are one more copy in memory, but a path has to be valid Unicode.
    source = graph if str(graph).isprintable() else graph.read_bytes()
    if source is not graph and (weights := graph.with_suffix(".bin")).exists():
        data = weights.read_bytes()
        options.add_external_initializers_from_files_in_memory([weights.name], [data], [len(data)])
    return Session(source, options, providers=[provider], enable_fallback=False)


def _preload_libraries() -> str:
    """Load the CUDA libraries that pip installed, and return any complaints."""
    # They are printed. Redirecting standard output would also swallow other threads' results.
    report = io.StringIO()
    with _PRELOADING:
        onnxruntime.print = partial(print, file=report)
        try:
            onnxruntime.preload_dlls()
        finally:
            del onnxruntime.print
    return report.getvalue()
