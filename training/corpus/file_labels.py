"""Which files and fences are worth learning from, and what language each is in."""

import re
from pathlib import PurePosixPath

from plangrec_core.languages import OTHER, TEXT, by_name, by_path, by_shebang

ABSENT = "absent"
"""Code in languages kept out of training altogether, to measure silence on the unknown."""

# Extensions and fence tags of unsupported languages. Near-copies of supported ones (SCSS, Vue,
# Crystal, CUDA) are in neither list: much of them really is the supported language.
_OTHER_NAMES = """abap adb ads ada agda apl applescript awk bf cbl cob cobol coffee coffeescript
    el elisp emacs-lisp elm factor forth 4th fsx fsharp gleam graphql gql hx haxe idr io lean lisp
    lol m4 nix odin proto protobuf prolog purs raku p6 rexx rkt racket sas scm scheme sml smalltalk
    sv verilog systemverilog thrift vim viml wat wast nginx apacheconf mermaid plantuml puml dot
    gherkin feature ahk autohotkey stata mathematica wl ll llvm bnf ebnf g4"""
_ABSENT_NAMES = "erl hrl erlang ml mli ocaml nim tcl vhd vhdl sol solidity eiffel icn"
_UNSUPPORTED = dict.fromkeys(_OTHER_NAMES.split(), OTHER) | dict.fromkeys(
    _ABSENT_NAMES.split(), ABSENT
)

_OUTPUT_EXTENSIONS = (".log", ".stderr", ".stdout", ".csv", ".tsv")
_PROSE_NAMES = re.compile(r"(readme|authors|changes|changelog|news|install|todo)(\.txt)?")

_NOT_OWN_PATH = re.compile(
    r"(^|/)(node_modules|vendors?|third[_-]?party|3rd[_-]?party|externals?|deps|dist|pods"
    r"|bower_components|generated|site-packages|\.yarn)/"
    r"|[.-]min\.|\.bundle\.|\.designer\.|\.pb\.|_pb2\.|\.g\.|\.freezed\.|[.-]lock\.|\.lock$"
    r"|(^|/)(jquery|bootstrap|modernizr|font-?awesome|normalize|prism)[^/]*\.(js|css)$"
    r"|(^|/)(gradlew|mvnw)(\.\w+)?$|(^|/)(configure|config\.(guess|sub)|ltmain\.sh)$",
)
_GENERATED = re.compile(
    r"auto-?generated|automatically generated|generated (by|from|with|using|file|code)|do not edit",
    re.IGNORECASE,
)
_DOCUMENTATION_TOOL = re.compile(r"(?i)dokka|doxygen|javadoc|pkgdown|jazzy|m2html|rdoc|sphinx")
_MINIFIED_MEAN_LINE = 200

_OBJECTIVE_C = r"^\s*(@(interface|implementation|protocol|end|property|autoreleasepool)|#import)\b"
SUPERSET_MARKS = {
    "cpp": re.compile(
        r"::|\b(class|namespace|template|typename|virtual|nullptr|constexpr|cout|cin|endl|auto"
        r"|operator|using|override|catch|delete|throw|this)\b *[\w<>(;{\[=-]|\bnew \w+ *[*\[(;<]"
        r"|\b(public|private|protected):|#include *<\w+>|\.hpp\b|\w<[\w ,*]+>|\w ?& ?\w+[,)]"
        r"|\w\.\w+\(|\bstring \w|\b(endl|nullptr)\b|\bdelete ?\[\]|\bfor ?\([\w &*]+: ?\w"
    ),
    "typescript": re.compile(
        r"[\w)?\]]: *(string|number|boolean|void|any|unknown|never|[A-Z]\w*(<|\[\]| *[=;){|]))"
        r"|\b(interface|enum|namespace|declare|implements|readonly|private|public|protected"
        r"|abstract|keyof|satisfies) \w|\btype (\w+.*=|\{)|\bas (const|any|string|number|[A-Z])"
        r"|\w<[\w ,.\[\]|]+>|\w\?:|\w![.;)]|^\s*@[A-Z]|[(,] ?\w+: [A-Z]\w*[,)]",
        re.MULTILINE,
    ),
    "objective-c": re.compile(
        r"@[\w\"\[{(]|#import|\[\w+ \w|\b(NS|UI|CG)[A-Z]|\b(nil|self|YES|NO)\b"
    ),
}
"""Syntax that the base language lacks. Code with none of it is not taught as the superset."""

_SURELY_CPP = r"\bstd::|^\s*(class|namespace|template|using)\b[ <]|\b(public|private):|\bcout *<<"
_MATLAB = r"^\s*(%|function\b|classdef\b|end\b|clear\b|clc\b)"
_SHADER = r"\b(gl_\w+|uniform|[iu]?vec[234])\b"
_ASSEMBLY = r"(?i)^\s*(mov\w*|ld\w*|jmp|push\w*|ret|call|addi?|li|lw|\.globl|\.text|%macro)\s"

# For extensions that several languages use: the first pattern found decides.
_BY_CONTENT: dict[str, list[tuple[str, str | None]]] = {
    ".h": [(_OBJECTIVE_C, "objective-c"), (_SURELY_CPP, "cpp"), (r"::", None), (r";", "c")],
    ".m": [(_OBJECTIVE_C, "objective-c"), (r"\(\*|:-|#include", None), (_MATLAB, "matlab")],
    ".pl": [(r"\bmy [$@%(]|^use \w|^#!.*perl", "perl"), (r":-", OTHER), (r"\$\w", "perl")],
    ".ts": [(r"\A\s*<[?!T]", "xml"), (r"", "typescript")],
    ".t": [(r"^use \w", "perl")],
    ".r": [(r"<-|library\(", "r")],
    ".s": [(_ASSEMBLY, "assembly")],
    ".inc": [(r"<\?php", "php"), (_ASSEMBLY, "assembly")],
    ".fs": [(_SHADER, "glsl"), (r"^\s*(let|open|module) ", OTHER)],
    ".vs": [(_SHADER, "glsl")],
    ".frag": [(_SHADER, "glsl")],
    ".comp": [(_SHADER, "glsl")],
    ".v": [(r"\bendmodule\b|\bQed\.", OTHER)],
    ".pp": [(r"(?i)^\s*(begin|unit)\b", "pascal")],
    ".cls": [(r"\\(newcommand|def)", "latex")],
    ".sc": [(r"\b(val|def) ", "scala")],
    ".f": [(r"(?i)^\s+(subroutine|program|end)\b", "fortran")],
    ".cfg": [(r"^\[[\w .:-]+\]", "ini")],
    ".php": [(r"<\?", "php")],
    ".cmd": [(r"(?i)\b(echo|set|call)\b", "batch")],
    ".svg": [],
    ".txt": [],
}


def label_by_path(path: str) -> str | None:
    """Return a provisional label, good enough for quotas, or None to leave the file unread."""
    file = PurePosixPath(path.lower())
    if _NOT_OWN_PATH.search(str(file)):
        return None
    if file.suffix in _OUTPUT_EXTENSIONS or _PROSE_NAMES.fullmatch(file.name):
        return TEXT
    if languages := by_path(path):
        ambiguous = file.suffix in _BY_CONTENT and file.name not in languages[0].filenames
        return file.suffix if ambiguous else languages[0].id
    if file.suffix in _BY_CONTENT:
        return file.suffix
    return _UNSUPPORTED.get(file.suffix[1:]) if file.suffix else "#!"


def label_by_content(provisional: str, text: str) -> str | None:
    """Settle a provisional label, or return None if the file should not be learnt from."""
    if provisional in (TEXT, "markdown"):
        return provisional
    minified = len(text) > _MINIFIED_MEAN_LINE * (text.count("\n") + 1)
    if minified or "\x1b" in text or _GENERATED.search(text[:500]):
        return None
    if provisional == "html" and _DOCUMENTATION_TOOL.search(text):
        return None
    if provisional == "#!":
        return getattr(by_shebang(text), "id", None)
    for pattern, label in _BY_CONTENT.get(provisional, [("", provisional)]):
        if re.search(pattern, text, re.MULTILINE):
            return label
    return None


def label_by_tag(info: str) -> str | None:
    """Return the label that a fence's author chose, or None if it is not one that we learn."""
    tag = re.match(r"\{?\.?([\w#+.-]*)", info.lower())
    name = tag[1] if tag else ""
    return getattr(by_name(name), "id", None) or _UNSUPPORTED.get(name)


def contradicts_tag(label: str, code: str) -> bool:
    """Tell whether a fence was plainly tagged for its colours and not for its language."""
    if label == "c":
        return bool(re.search(f"{_SURELY_CPP}|{_OBJECTIVE_C}", code, re.MULTILINE))
    if label not in ("json", TEXT):
        return bool(re.match(r'\s*(\[\s*)?\{\s*"[\w$@ .-]+"\s*:', code))
    return False
