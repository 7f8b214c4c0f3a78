"""The language names that the installed highlighters take."""

import json
import subprocess
import sys
from pathlib import Path

from plangrec_core import PLangRecError

_NPM_PACKAGES = "highlight.js prismjs shiki"


def highlighter_names() -> dict[str, set[str]]:
    """Return the names by the keys of `Language.highlighters`, or say what to install."""
    try:
        from pygments.lexers import get_all_lexers

        script = Path(__file__).with_suffix(".js")
        listed = subprocess.run(["node", script, sys.prefix], capture_output=True, check=True)
    except (ImportError, OSError, subprocess.CalledProcessError) as error:
        raise PLangRecError(
            "this needs Node.js and the highlighters; run: pip install pygments && "
            f'npm install --prefix "{sys.prefix}" --no-package-lock {_NPM_PACKAGES}'
        ) from error
    names = {host: set(taken) for host, taken in json.loads(listed.stdout).items()}
    lexers = get_all_lexers(plugins=False)
    return names | {"pygments": {name for _, aliases, _, _ in lexers for name in aliases}}
