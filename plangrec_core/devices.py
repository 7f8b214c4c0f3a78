"""ONNX Runtime sessions on the device that was asked for, never silently on another."""

import contextlib
import io
from typing import Literal, get_args

import onnxruntime

from .errors import DeviceError

Device = Literal["auto", "cpu", "cuda"]
CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"

GPU_INSTALL_COMMANDS = (
    "pip uninstall -y onnxruntime onnxruntime-gpu",
    'pip install "onnxruntime-gpu[cuda,cudnn]"',
)

_FATAL_ONLY = 4


def open_session(graph: bytes, device: Device, threads: int) -> onnxruntime.InferenceSession:
    """Load a graph. `auto` takes CUDA only if it really loads; `cuda` raises DeviceError if not."""
    if device not in get_args(Device):
        raise DeviceError(f"unknown device {device!r}: use auto, cpu or cuda")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if device != "cpu":
        try:
            return _cuda_session(graph, options)
        except DeviceError:
            if device == "cuda":
                raise
    return onnxruntime.InferenceSession(graph, options, providers=[CPU], enable_fallback=False)


def _cuda_session(
    graph: bytes, options: onnxruntime.SessionOptions
) -> onnxruntime.InferenceSession:
    if CUDA not in onnxruntime.get_available_providers():
        commands = " && ".join(GPU_INSTALL_COMMANDS)
        raise DeviceError(f"CUDA needs the onnxruntime-gpu package; run: {commands}")
    # ONNX Runtime reports missing libraries on standard output, where our results go.
    report = io.StringIO()
    onnxruntime.set_default_logger_severity(_FATAL_ONLY)
    try:
        with contextlib.redirect_stdout(report):
            onnxruntime.preload_dlls()
            session = onnxruntime.InferenceSession(
                graph, options, providers=[(CUDA, {"use_tf32": "0"})], enable_fallback=False
            )
        if CUDA in session.get_providers():
            return session
        cause = report.getvalue()
    except Exception as error:  # Its errors share no narrower base class.
        cause = report.getvalue() or str(error)
    detail = cause.strip().partition("\n")[0][:300] or "no reason given"
    raise DeviceError(
        "onnxruntime-gpu is installed but CUDA did not load: it needs an NVIDIA GPU and driver, "
        f"and the CUDA and cuDNN libraries ({detail})"
    )
