"""Lines to hashed token features, with no Python loop over characters. Training shares it.

A token is a word or up to three punctuation marks. Changing anything here changes what trained
weights mean, so a change needs a new encoder name in components.py.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FEATURES_PER_TOKEN = 13
MAX_LINE_LENGTH = 80
PADDING = -(2**30)
"""The features of a step past a line's end: so far from every hash that no look-up knows it."""

SPELLING_COLUMNS = ((1, 2, 3, 4, 5, 6, 8, 9, 10), (7, 9), (10,))
"""Training blanks these, in a word and in the two tokens after it, to hide it from the model."""

_LINES_IN_CACHE = 1024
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
# By a pair of traits: a capital after a small letter, or anything else after an underscore.
_PART_BOUNDARY = np.array(
    [(one, two) == (1, 2) or one == 8 != two for one in range(32) for two in range(32)]
)
# By a character's place in its run, for punctuation and then for words.
_PLACE_IN_TOKEN = np.array([(place % 3, place) for place in range(MAX_LINE_LENGTH)], np.int32)
_LOWER_CASE = np.frombuffer(bytes(range(128)).lower(), np.uint8)
# One pseudo-random number for each (position in token, character); a token is their sum.
_CHARACTER_HASHES = _mix(np.arange(1, MAX_LINE_LENGTH * 128 + 1, dtype=np.uint32))
_LENGTH_CLASSES = np.digitize(np.arange(MAX_LINE_LENGTH + 1), [2, 3, 5, 9, 20]).astype(np.uint32)
_COLUMN_SALTS = _mix(np.arange(1, FEATURES_PER_TOKEN + 1, dtype=np.uint32)[:, None] << 20)
_PAIRING = np.uint32(0x9E3779B1)
_STEPS = np.arange(MAX_LINE_LENGTH)[:, None]
_PADDING_TOKEN = np.full((1, FEATURES_PER_TOKEN), PADDING, np.int32)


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
        """Return (steps, lines) token numbers. Past a shorter line's end they are -1."""
        lengths = self.lengths.take(lines)
        steps = _STEPS[: np.maximum.reduce(lengths)]
        grid = self.starts.take(lines) + steps
        grid[steps >= lengths] = -1
        return grid


def normalise(line: str) -> str:
    """Return the ASCII form of a trimmed line that the encoder sees."""
    line = line[: _LONGEST_WITH_TAIL + 1]
    keeps_tail = len(line) <= _LONGEST_WITH_TAIL
    if not line.isascii():
        line = unicodedata.normalize("NFC", line)
        # One mark for a whole run: a wrong code page changes how many characters there are.
        line = _NON_ASCII_RUN.sub(_FOREIGN, line).replace("\xa0", " ")
    if len(line) <= MAX_LINE_LENGTH:
        return line
    # How a line ends (a semicolon, a brace, a colon) says more than its middle.
    head = line[: MAX_LINE_LENGTH - _TAIL_LENGTH - 1]
    return f"{head} {line[-_TAIL_LENGTH:]}" if keeps_tail else head


def encode(lines: Sequence[str]) -> EncodedLines:
    """Encode one or more trimmed lines, each independently of the others."""
    if len(lines) <= _LINES_IN_CACHE:
        return _encode(lines)
    places = range(0, len(lines), _LINES_IN_CACHE)
    parts = [_encode(lines[place : place + _LINES_IN_CACHE]) for place in places]
    lengths = np.concatenate([part.lengths for part in parts])
    return EncodedLines(
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.is_word for part in parts]),
        lengths.cumsum() - lengths,
        lengths,
    )


def _encode(lines: Sequence[str]) -> EncodedLines:
    # A small input's time goes on numpy's overhead, hence slices in place of `roll` and `diff`.
    plain = [
        line if len(line) <= MAX_LINE_LENGTH and line.isascii() else normalise(line)
        for line in lines
    ]
    data = np.frombuffer(f"\n{chr(10).join(plain)}\n  ".encode("ascii"), np.uint8)
    sizes = np.fromiter(map(len, plain), np.intp, len(plain))
    begins_line = np.zeros(len(data), np.bool_)
    begins_line[(sizes + 1).cumsum() - sizes] = True
    # A line of control characters alone still needs a token.
    visible = (data > ord(" ")) | begins_line

    offsets = visible.nonzero()[0]
    characters = data.take(offsets)
    traits = _TRAITS.take(characters)
    in_word = traits > 0
    begins_line = begins_line.take(offsets)
    after_blank = ~visible.take(offsets - 1) | begins_line

    begins_run = after_blank.copy()
    begins_run[1:] |= in_word[1:] != in_word[:-1]
    in_token = _PLACE_IN_TOKEN.take(_distance_from(begins_run) * 2 + in_word)
    begins_token = in_token == 0
    first = begins_token.nonzero()[0]
    size = _sizes(first, len(offsets))
    last = first + size - 1

    lowered = _LOWER_CASE.take(characters)
    token = _spelling(characters, in_token, first)
    folded = _spelling(lowered, in_token, first)
    prefix = _three(lowered, first, np.minimum(first + 1, last), np.minimum(first + 2, last))
    suffix = _three(lowered, np.maximum(last - 2, first), np.maximum(last - 1, first), last)

    # The parts of camelCase and snake_case names recur where the whole names do not.
    begins_part = begins_token
    begins_part[1:] |= _PART_BOUNDARY.take(traits[:-1].astype(np.uint16) << 5 | traits[1:])
    parts = _spelling(lowered, _distance_from(begins_part), begins_part.nonzero()[0])
    part_number = begins_part.cumsum(dtype=np.int32) - 1

    is_word, is_first = in_word.take(first), begins_line.take(first)
    starts = is_first.nonzero()[0]
    lengths = _sizes(starts, len(first))
    placement = after_blank.take(first).astype(np.uint32)
    placement[starts] += 2
    placement[starts + lengths - 1] += 4
    opening = traits.take(first).astype(np.uint32)
    traits[first] = 0
    rest = np.bitwise_or.reduceat(traits, first).astype(np.uint32)
    pattern = np.where(is_word, opening | rest << 5 | _LENGTH_CLASSES.take(size) << 10, token)
    shape = _mix(pattern * np.uint32(8) + placement)

    previous_token, previous_shape = _before(token, starts), _before(shape, starts)
    columns = [
        shape,
        token,
        folded,
        prefix,
        suffix,
        parts.take(part_number.take(first)),
        parts.take(part_number.take(last)),
        previous_token + shape,
        previous_shape + token,
        previous_token + token,
        _before(previous_token, starts) + token,
        _before(previous_shape, starts) + previous_shape + shape,
        (token.take(starts) * _PAIRING).repeat(lengths) + shape,
    ]
    hashes = _mix(np.array(columns) + _COLUMN_SALTS) >> 1
    return EncodedLines(np.ascontiguousarray(hashes.view(np.int32).T), is_word, starts, lengths)


def token_batches(
    lines: Sequence[str], size: int
) -> tuple[Iterator[tuple[NDArray[np.intp], dict[str, NDArray[np.int32]]]], NDArray[np.intp]]:
    """Return the line graph's inputs, in batches of similar length, and each line's token count."""
    encoded = encode(lines)
    return batches_of(encoded, size), encoded.lengths


def batches_of(
    encoded: EncodedLines, size: int
) -> Iterator[tuple[NDArray[np.intp], dict[str, NDArray[np.int32]]]]:
    """Yield the line graph's inputs in batches of similar length, with the lines' numbers."""
    tokens = np.concatenate([encoded.features, _PADDING_TOKEN])
    by_length = encoded.lengths.argsort(kind="stable")
    for start in range(0, len(by_length), size):
        batch = by_length[start : start + size]
        features = tokens.take(encoded.token_grid(batch), axis=0)
        yield batch, {"features": features, "lengths": encoded.lengths[batch].astype(np.int32)}


def _distance_from(marks: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Return how far each place lies past the last marked one."""
    counter = np.arange(len(marks), dtype=np.int32)
    return counter - np.maximum.accumulate(counter * marks)


def _sizes(starts: NDArray[np.intp], total: int) -> NDArray[np.intp]:
    ends: NDArray[np.intp] = np.concatenate([starts[1:], [total]])
    return ends - starts


def _spelling(
    characters: NDArray[np.uint8], places: NDArray[np.int32], starts: NDArray[np.intp]
) -> _Hashes:
    hashes = _CHARACTER_HASHES.take(places * 128 + characters)
    return np.add.reduceat(hashes, starts, dtype=np.uint32)


def _before(hashes: _Hashes, starts: NDArray[np.intp]) -> _Hashes:
    """Return the hash of each token's predecessor in its line, scrambled for pairing."""
    moved = np.empty_like(hashes)
    moved[1:] = hashes[:-1]
    moved[starts] = 1
    return moved * _PAIRING


def _three(characters: NDArray[np.uint8], *positions: NDArray[np.intp]) -> _Hashes:
    one, two, three = characters.take(positions).astype(np.uint32)
    packed: _Hashes = one << 14 | two << 7 | three
    return packed
