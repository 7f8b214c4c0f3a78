"""The one check for packages that come with an extra."""

from importlib.util import find_spec

from ..errors import MissingExtraError


def missing_extra(extra: str) -> MissingExtraError:
    """Return the error that says how to install an extra."""
    return MissingExtraError(
        f'this needs the {extra} extra; in the PLangRec clone run: pip install ".[{extra}]"'
    )


def require_extra(extra: str, *modules: str) -> None:
    """Raise MissingExtraError unless each of these top-level modules can be imported."""
    if not all(map(find_spec, modules)):
        raise missing_extra(extra)
