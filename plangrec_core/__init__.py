"""Tells what language a piece of code is in, from one line to a whole file."""

from typing import TYPE_CHECKING

from .errors import DeviceError, InputError, ModelError, PLangRecError, UnknownLanguageError
from .languages import LANGUAGES, Language
from .results import Candidate, Detection, LineDetection, Reason, Segment, SegmentKind

if TYPE_CHECKING:
    from .detector import Detector
else:

    def __getattr__(name: str) -> type:
        # NumPy and ONNX Runtime take most of the start-up, so they load only for a Detector.
        if name != "Detector":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .detector import Detector

        return Detector


__all__ = [
    "LANGUAGES",
    "Candidate",
    "Detection",
    "Detector",
    "DeviceError",
    "InputError",
    "Language",
    "LineDetection",
    "ModelError",
    "PLangRecError",
    "Reason",
    "Segment",
    "SegmentKind",
    "UnknownLanguageError",
]
