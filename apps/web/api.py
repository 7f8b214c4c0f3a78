"""The API's handlers."""

from aiohttp import web

from plangrec_core.batching import BatchingDetector
from plangrec_core.fences.tagging import fence_tag
from plangrec_core.languages import describe

from . import limits
from .errors import RequestError
from .query import parse_query, read_body

ORIGINAL_KEYS = {
    "Assembly": "assembly",
    "C": "c",
    "C#": "csharp",
    "C++": "cpp",
    "CSS": "css",
    "Go": "go",
    "HTML": "html",
    "Java": "java",
    "JavaScript": "javascript",
    "Kotlin": "kotlin",
    "Matlab": "matlab",
    "PHP": "php",
    "Perl": "perl",
    "Python": "python",
    "R": "r",
    "Ruby": "ruby",
    "SQL": "sql",
    "Scala": "scala",
    "Swift": "swift",
    "TypeScript": "typescript",
    "Unix Shell": "shell",
}
"""The original API's response keys, in its order. They are a wire format and never change."""

LANGUAGE_FIELDS = ("id", "name", "extensions", "aliases", "extends")


class Api:
    """The handlers, and the queue and budgets that they share."""

    def __init__(self, queue: BatchingDetector) -> None:
        self._queue = queue
        self._labels = sorted(queue.detector.languages)
        self._original_labels = [id_ for id_ in ORIGINAL_KEYS.values() if id_ in self._labels]
        self._arriving_bytes = limits.Budget(limits.MAX_ARRIVING_BYTES)
        self._waiting_lines = limits.Budget(limits.MAX_WAITING_LINE_RESULTS)

    async def detect(self, request: web.Request) -> web.Response:
        """Judge one text or a batch."""
        query = parse_query(await read_body(request, self._arriving_bytes))
        with self._waiting_lines.hold(query.line_results):
            found = await self._queue.detect_many(query.texts, query.hints, query.only, query.top)
            results = [detection.to_dict() for detection in found]
            if query.lines:
                by_line = await self._queue.detect_lines(query.texts, query.hints, query.only)
                for result, lines in zip(results, by_line, strict=True):
                    result["lines"] = [line.to_dict() for line in lines]
        if query.fence_tag:
            for result, detection in zip(results, found, strict=True):
                result["fence_tag"] = fence_tag(detection)
        return web.json_response({"results": results} if query.is_batch else results[0])

    async def predict(self, request: web.Request) -> web.Response:
        """Answer as the original PLangRec API does."""
        if (code := request.query.get("source_code")) is None:
            raise RequestError("the source_code parameter is missing")
        labels = self._original_labels
        [found] = await self._queue.detect_many([code], only=labels, top=len(ORIGINAL_KEYS))
        # Blank code has no candidates: nothing favours one language over another.
        shares = dict(found.candidates) or dict.fromkeys(labels, 1 / len(labels))
        percentages = {
            key: round(100 * shares.get(id_, 0.0), 2) for key, id_ in ORIGINAL_KEYS.items()
        }
        return web.json_response(percentages)

    async def languages(self, _: web.Request) -> web.Response:
        """List the labels that the model can give."""
        rows = [
            {field: getattr(describe(label), field) for field in LANGUAGE_FIELDS}
            for label in self._labels
        ]
        return web.json_response(rows)

    async def health(self, _: web.Request) -> web.Response:
        """Say that the server is up, which it only is once the model has loaded."""
        return web.json_response({"status": "ok"})
