"""Spots what looks like a token, key or password. A false alarm only costs the highlighted copy."""

import re

_ISSUED = (
    r"[\w-]\.[\w-]{6,7}\.[\w-]{27}",  # Discord bot token
    r"/api/(?:v\d+/)?webhooks/\d{5,25}/[\w-]{10}|hooks\.slack\.com/services/\w",
    r"PRIVATE KEY(?: BLOCK)?-----",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}|\bAIza[\w-]{30}",
    r"\b(?:gh[pousr]|github_pat|npm|hf|[sr]k_live|[sr]k_test|whsec)_\w{16}",
    r"\b(?:sk|glpat|pypi|xox[a-z]|xapp)-[\w-]{16}",
    r"\beyJ[\w-]{8}",  # JSON Web Token
    r"://[^\s/:@]{0,64}:[^\s/@${]{1,128}@",  # password in a URL
    r"\b(?:Bearer|Basic|Bot) (?=[A-Za-z]{0,40}[0-9=])[\w+/.=-]{12}",
)
_NAME = r"(?:passw(?:or)?d|passphrase|pwd|secret|token|(?:api|access|private|auth|app)[_-]?key)"
_ASSIGNED = (
    # A quoted value, after an optional type: `token: str = "..."`, `"password": "..."`.
    rf"""{_NAME}\w{{0,20}}+["'\]]{{0,2}}(?::? ?[\w&]{{1,10}} ?=|\s{{0,20}}(?::=|=>|<-|[=:,]))"""
    r"""\s{0,40}["'`][^\s"'`]{4}""",
    # A bare value, as in .env, YAML and connection strings; `token = token.next` is neither.
    rf"{_NAME}\w{{0,20}}+(?:=|: )[\w!@#%^*+/-]{{6,200}}+(?:;|=| *$)",
    rf"{_NAME}\w{{0,20}}+ = (?=[a-z_]{{0,40}}\d)[\w!@#%^*+/-]{{6,200}}+ *$",
    rf"{_NAME}\w{{0,20}}+>[^\s<]{{4,200}}+</",
)
_PATTERNS = [
    *(re.compile(pattern, re.ASCII) for pattern in _ISSUED),
    *(re.compile(pattern, re.ASCII | re.IGNORECASE | re.MULTILINE) for pattern in _ASSIGNED),
]
_LONG_WORD = re.compile(r"[A-Za-z0-9]{24,}")
_DIGITS = re.compile(r"[0-9]+")
# Long names hold a number or two (`Utf8ToBase64Converter`); random keys have digits throughout.
_NUMBERS_IN_A_KEY = 3


def holds_credential(code: str) -> bool:
    """Say whether the code should be treated as holding a secret."""
    return any(pattern.search(code) for pattern in _PATTERNS) or any(
        len(_DIGITS.findall(word)) >= _NUMBERS_IN_A_KEY for word in _LONG_WORD.findall(code)
    )
