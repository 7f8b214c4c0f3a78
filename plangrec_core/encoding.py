"""Lines to hashed token features, with no Python loop over characters. Training shares it.

A token is a word or up to three punctuation marks. Changing anything here changes what trained
weights mean, so a change needs a new encoder name in components.py.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FEATURES_PER_TOKEN = 8
MAX_LINE_LENGTH = 80

OWN_SPELLING_COLUMNS = (1, 2, 3, 4, 6, 7)
PREVIOUS_SPELLING_COLUMNS = (5, 7)
"""Training blanks these columns to hide a word from the model."""

_TAIL_LENGTH = 15
_LONGEST_WITH_TAIL = 1000
_FOREIGN = "\x7f"
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7e\xa0]+")

# Always uint32 at run time, so that arithmetic wraps; numpy's stubs lose track of that.
_Hashes = NDArray[np.integer]


def _mix(values: _Hashes) -> _Hashes:
    values = (values ^ (values >> 16)) * np.uint32(0x7FEB352D)
    values = (values ^ (values >> 15)) * np.uint32(0x846CA68B)
    mixed: _Hashes = values ^ (values >> 16)
    return mixed


def _trait_table() -> NDArray[np.uint8]:
    """Give each word character one bit for its class; punctuation and blanks get none."""
    table = np.zeros(128, np.uint8)
    for bit, span in enumerate(["az", "AZ", "09", "_", _FOREIGN]):
        table[ord(span[0]) : ord(span[-1]) + 1] = 1 << bit
    return table


_TRAITS = _trait_table()
_LOWER_CASE = np.frombuffer(bytes(range(128)).lower(), np.uint8)
# One pseudo-random number for each (position in token, character); a token is their sum.
_CHARACTER_HASHES = _mix(np.arange(1, MAX_LINE_LENGTH * 128 + 1, dtype=np.uint32))
_LENGTH_CLASSES = np.digitize(np.arange(MAX_LINE_LENGTH + 1), [2, 3, 5, 9, 20]).astype(np.uint32)
_COLUMN_SALTS = _mix(np.arange(1, FEATURES_PER_TOKEN + 1, dtype=np.uint32) << 20)
_PAIRING = np.uint32(0x9E3779B1)


@dataclass(frozen=True)
class EncodedLines:
    """The tokens of several lines, end to end."""

    features: NDArray[np.int32]
    """(tokens, FEATURES_PER_TOKEN), hashes of 31 bits."""
    is_word: NDArray[np.bool_]
    starts: NDArray[np.intp]
    """Each line's first token."""
    lengths: NDArray[np.intp]
    """Each line's number of tokens: at least one."""

    def token_grid(self, lines: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return (steps, lines) token numbers. A shorter line repeats its last token."""
        lengths = self.lengths[lines]
        steps = np.arange(lengths.max())[:, None]
        grid: NDArray[np.intp] = self.starts[lines] + np.minimum(steps, lengths - 1)
        return grid


def normalise(line: str) -> str:
    """Return the ASCII form of a trimmed line that the encoder sees."""
    line = line[: _LONGEST_WITH_TAIL + 1]
    keeps_tail = len(line) <= _LONGEST_WITH_TAIL
    if not line.isascii():
        # One mark for a whole run: a wrong code page changes how many characters there are.
        line = _NON_ASCII_RUN.sub(_FOREIGN, line).replace("\xa0", " ")
    if len(line) <= MAX_LINE_LENGTH:
        return line
    # How a line ends (a semicolon, a brace, a colon) says more than its middle.
    head = line[: MAX_LINE_LENGTH - _TAIL_LENGTH - 1]
    return f"{head} {line[-_TAIL_LENGTH:]}" if keeps_tail else head


def encode(lines: Sequence[str]) -> EncodedLines:
    """Encode one or more trimmed lines, each independently of the others."""
    plain = [
        line if len(line) <= MAX_LINE_LENGTH and line.isascii() else normalise(line)
        for line in lines
    ]
    data = np.frombuffer(f"\n{chr(10).join(plain)}\n  ".encode("ascii"), np.uint8)
    sizes = np.fromiter(map(len, plain), np.intp, len(plain))
    line_offsets = np.cumsum(sizes + 1) - sizes
    visible = data > ord(" ")
    # A line of control characters alone still needs a token.
    visible[line_offsets] = True

    offsets = np.flatnonzero(visible)
    characters = data[offsets]
    traits = _TRAITS[characters]
    in_word = traits > 0
    begins_line = np.zeros(len(data), np.bool_)
    begins_line[line_offsets] = True
    begins_line = begins_line[offsets]
    after_blank = ~visible[offsets - 1] | begins_line

    begins_run = after_blank.copy()
    begins_run[1:] |= in_word[1:] != in_word[:-1]
    counter = np.arange(len(offsets))
    in_run = counter - np.maximum.accumulate(counter * begins_run)
    in_token = np.where(in_word, in_run, in_run % 3)
    first = np.flatnonzero(in_token == 0)
    size = np.diff(first, append=len(offsets))
    last = first + size - 1

    lowered = _LOWER_CASE[characters]
    rows = in_token * 128
    token = np.add.reduceat(_CHARACTER_HASHES[rows + characters], first, dtype=np.uint32)
    folded = np.add.reduceat(_CHARACTER_HASHES[rows + lowered], first, dtype=np.uint32)
    prefix = _three(lowered, first, np.minimum(first + 1, last), np.minimum(first + 2, last))
    suffix = _three(lowered, np.maximum(last - 2, first), np.maximum(last - 1, first), last)

    is_word, is_first = in_word[first], begins_line[first]
    is_last = np.append(is_first[1:], True)
    opening = traits[first].astype(np.uint32)
    traits[first] = 0
    rest = np.bitwise_or.reduceat(traits, first).astype(np.uint32)
    pattern = np.where(is_word, opening | rest << 5 | _LENGTH_CLASSES[size] << 10, token)
    placement = after_blank[first] + 2 * is_first + 4 * is_last
    shape = _mix(pattern * np.uint32(8) + placement.astype(np.uint32))

    previous_token = np.where(is_first, np.uint32(1), np.roll(token, 1)) * _PAIRING
    previous_shape = np.where(is_first, np.uint32(1), np.roll(shape, 1)) * _PAIRING
    columns = [shape, token, folded, prefix, suffix]
    columns += [previous_token + shape, previous_shape + token, previous_token + token]
    hashes = _mix(np.stack(columns, axis=1) + _COLUMN_SALTS) >> 1
    starts = np.flatnonzero(is_first)
    return EncodedLines(hashes.view(np.int32), is_word, starts, np.diff(starts, append=len(first)))


def token_batches(
    lines: Sequence[str], size: int
) -> tuple[Iterator[tuple[NDArray[np.intp], dict[str, NDArray[np.int32]]]], NDArray[np.intp]]:
    """Return the line graph's inputs, in batches of similar length, and each line's token count."""
    encoded = encode(lines)
    by_length = np.argsort(encoded.lengths, kind="stable")

    def inputs(batch: NDArray[np.intp]) -> dict[str, NDArray[np.int32]]:
        features = encoded.features.take(encoded.token_grid(batch), axis=0)
        return {"features": features, "lengths": encoded.lengths[batch].astype(np.int32)}

    batches = (by_length[start : start + size] for start in range(0, len(lines), size))
    return ((batch, inputs(batch)) for batch in batches), encoded.lengths


def _three(characters: NDArray[np.uint8], *positions: NDArray[np.intp]) -> _Hashes:
    one, two, three = (characters[position].astype(np.uint32) for position in positions)
    packed: _Hashes = one << 14 | two << 7 | three
    return packed
