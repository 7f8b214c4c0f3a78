"""The bot's failures. No message holds the API key or the webhook's address."""

import os
import ssl

from plangrec_core import PLangRecError


class BotError(PLangRecError):
    """Trying again will not help."""


class UnavailableError(PLangRecError):
    """A service is down or wants a pause of at least `retry_after` seconds."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def network_cause(error: Exception) -> str:
    """Name a failed request's cause without the error's own text, which may quote the URL."""
    if isinstance(error, TimeoutError):
        return "timed out"
    if isinstance(error, ssl.SSLError | ssl.CertificateError):
        return "TLS failed"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else "host not found"
    return "broken reply"
