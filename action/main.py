"""`plangrec-action`: the step of action.yml that does the work."""

import os
import sys

from plangrec_core import PLangRecError
from plangrec_core.frontends.commands import EXIT_ERROR, EXIT_INTERRUPTED, report
from plangrec_core.frontends.extras import require_extra
from plangrec_core.frontends.streams import OutputError, guarded_streams
from plangrec_core.scan.formats import annotation

from .inputs import read_inputs


def main() -> None:
    """Check what the workflow's event changed. Exit with 1 on findings that fail, 2 on an error."""
    try:
        with guarded_streams():
            status = _status()
    except OutputError as error:
        report(str(error), "plangrec-action")
        status = EXIT_ERROR
    except KeyboardInterrupt:  # The job was cancelled.
        status = EXIT_INTERRUPTED
    sys.exit(status)


def _status() -> int:
    try:
        require_extra("action", "github", "requests", "urllib3")
        from .run import run

        return run(read_inputs(os.environ))
    except (PLangRecError, OSError) as error:
        print(annotation("error", str(error), title="PLangRec did not finish"))
        return EXIT_ERROR
