"""`plangrec-action`: the step of action.yml that does the work."""

import os
import sys

from plangrec_core import PLangRecError
from plangrec_core.scan.formats import annotation

from .inputs import read_inputs

_EXIT_ERROR = 2


def main() -> None:
    """Check what the workflow's event changed. Exit with 1 on findings that fail, 2 on an error."""
    try:
        from .run import run
    except ModuleNotFoundError as error:
        sys.exit(f"plangrec-action needs {error.name}: install plangrec with its [action] extra")
    try:
        sys.exit(run(read_inputs(os.environ)))
    except (PLangRecError, OSError) as error:
        print(annotation("error", str(error), title="PLangRec did not finish"))
        sys.exit(_EXIT_ERROR)
