"""DeepSCC (Yang, Zhou, Yu and Chen, 2021): RoBERTa, fine-tuned to tell 19 languages apart."""

from pathlib import Path

from plangrec_core.frontends.extras import require_extra

from ...peers import Peer

LIBRARIES = ("torch", "transformers")


def load_peer(folder: Path) -> Peer:
    """Return the trained model in `folder`, or in its `model`, as one more peer."""
    require_extra("deepscc", *LIBRARIES)
    from .peer import DeepSccPeer

    return DeepSccPeer(folder / "model" if (folder / "model").is_dir() else folder)
