"""One answer for each text."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ..inference.model import Model
from ..policy import Policy
from ..results import Detection, Reason
from ..text.layout import LaidOut
from ..text.lines import Excerpt

_BLANK = Detection(None, 0.0, Reason.TOO_SHORT, ())

_Input = TypeVar("_Input", Excerpt, LaidOut)
_Result = TypeVar("_Result")


def judge_texts(model: Model, policy: Policy, texts: Iterable[str], top: int) -> list[Detection]:
    """Return each text's answer, with its `top` candidates."""

    def judge(excerpts: list[Excerpt]) -> list[Detection]:
        return policy.decide(policy.probabilities(model.judge_inputs(excerpts)), excerpts, top)

    return [found or _BLANK for found in in_passes(model, map(model.extract, texts), judge)]


def in_passes(
    model: Model, inputs: Iterator[_Input], work: Callable[[list[_Input]], list[_Result]]
) -> Iterator[_Result | None]:
    """Work on so few inputs at a time that memory stays level. A blank one gets None."""
    while True:
        taken, room = [], model.lines_per_pass
        for item in inputs:
            taken.append(item)
            room -= len(item.lines) or 1
            if room <= 0:
                break
        if not taken:
            return
        filled = [item for item in taken if item.lines]
        results = iter(work(filled) if filled else ())
        yield from [next(results) if item.lines else None for item in taken]
