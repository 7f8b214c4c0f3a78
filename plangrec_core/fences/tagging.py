"""A detection's fence tag."""

from ..languages import TEXT, describe
from ..results import Detection, Reason
from .commonmark import MAX_NESTING as MAX_NESTING
from .commonmark import is_closed as is_closed
from .commonmark import split_keeping_ends as split_keeping_ends
from .finding import Fence as Fence
from .finding import find_fences as find_fences


def fence_tag(detection: Detection) -> str | None:
    """Return the GitHub tag for a detection, or None if the detector could not tell."""
    label = TEXT if detection.reason is Reason.NOT_CODE else detection.language
    if label is None:
        return None
    language = describe(label)
    return (detection.transcript and language.prompt_tag) or language.fence_tags["github"]


def exact_confidence(detection: Detection) -> float:
    """Return the answer's own probability, without the share that a superset lends to it."""
    return dict(detection.candidates).get(detection.language or TEXT, 0.0)
