"""Tells what language a piece of code is in, from one line to a whole file."""

from .detector import Detector
from .errors import DeviceError, InputError, ModelError, PLangRecError, UnknownLanguageError
from .languages import LANGUAGES, Language
from .results import Candidate, Detection, LineDetection, Reason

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
    "UnknownLanguageError",
]
