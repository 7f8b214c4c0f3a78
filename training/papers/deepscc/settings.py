"""DeepSCC's languages, and the sizes at which it can be trained."""

from dataclasses import dataclass

LANGUAGES = (
    "shell c csharp cpp css haskell java javascript lua objective-c perl php python r ruby scala "
    "sql swift vbnet"
).split()


@dataclass(frozen=True)
class DeepSccSettings:
    """All that a trained model depends on, apart from its base, data and seed."""

    masked_snippets: int
    snippets: int
    tokens: int
    """Training snippets are cut to this length."""
    frozen_layers: int
    """Freezing any of the lowest layers freezes the embeddings too."""
    batch: int
    rate: float
    dropout: float


# The paper gives the size of its training set but no other setting: those are RoBERTa's usual
# ones, for three passes. The smaller presets never repeat a pass, so they need no dropout.
PRESETS = {
    "paper": DeepSccSettings(179_556, 3 * 179_556, 512, 0, 32, 2e-5, 0.1),
    "cpu": DeepSccSettings(1_500, 20_000, 48, 6, 16, 8e-5, 0.0),
    "toy": DeepSccSettings(16, 160, 16, 10, 16, 2e-4, 0.0),
}
