"""DeepSCC (Yang, Zhou, Yu and Chen, 2021): RoBERTa, fine-tuned to tell 19 languages apart."""

from importlib.util import find_spec
from pathlib import Path

from ...peers import MissingPeerError, Peer


def require_extra() -> None:
    """Raise MissingPeerError unless DeepSCC's libraries are installed."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise MissingPeerError("DeepSCC is not installed: install plangrec's [deepscc] extra")


def load_peer(folder: Path) -> Peer:
    """Return the trained model in `folder`, or in its `model`, as one more peer."""
    require_extra()
    from .peer import DeepSccPeer

    return DeepSccPeer(folder / "model" if (folder / "model").is_dir() else folder)
