"""Failures that a user can act on. Each message is one line that names the cause."""


class PLangRecError(Exception):
    """Base of every error that PLangRec raises on purpose."""


class InputError(PLangRecError):
    """An input cannot be read as text, or cannot be written back."""


class UnknownLanguageError(PLangRecError, ValueError):
    """A language id is not one that the model knows."""


class ModelError(PLangRecError):
    """A model bundle is missing, damaged or in a newer format."""


class DeviceError(PLangRecError):
    """The requested device cannot run the model."""


class OverloadedError(PLangRecError):
    """A bounded queue has no room for more work."""


class DatabaseError(PLangRecError):
    """A bot's database cannot be used: it is damaged, locked, another program's or too new."""


class MissingExtraError(PLangRecError):
    """A command needs a package that the base install leaves out."""
