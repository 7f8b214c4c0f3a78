"""`plangrec info`."""

from importlib.metadata import version
from pathlib import Path

import click
import onnxruntime

from plangrec_core import Detector
from plangrec_core.bundle import FORMAT_VERSION
from plangrec_core.devices import CUDA, GPU_INSTALL_COMMANDS, Device

from .common import device_option, model_option


@click.command()
@device_option
@model_option
def info(device: Device, model: Path | None) -> None:
    """Show the model and the ONNX Runtime provider in use."""
    detector = Detector(device, model)
    bundle, folder = detector.bundle, detector.model_folder
    size = sum(file.stat().st_size for file in folder.iterdir() if file.name in bundle.files)
    rows = {
        "plangrec": version("plangrec"),
        "model": f"{folder} ({size / 1e6:.1f} MB, format {FORMAT_VERSION})",
        "labels": len(detector.languages),
        "thresholds": f"answer {bundle.thresholds.answer}, write {bundle.thresholds.write}",
        "training": f"seed {bundle.seed}, manifest {bundle.manifest_sha256[:12]}",
        "onnxruntime": onnxruntime.__version__,
        "provider": detector.provider,
    }
    for name, value in rows.items():
        click.echo(f"{name:<13}{value}")
    if detector.provider == CUDA:
        return
    if CUDA not in onnxruntime.get_available_providers():
        click.echo("\n  ".join(["\nTo use an NVIDIA GPU:", *GPU_INSTALL_COMMANDS]))
    elif device == "auto":
        click.echo("\nCUDA did not load; `plangrec info --device cuda` says why.")
