"""The shapes of stack traces and error messages, for `synthetic_text` to fill."""

ERRORS = "Type Value Key Index Attribute Name Runtime Syntax Import Reference Range IO".split()
EXCEPTIONS = "NullPointer IllegalState IllegalArgument ClassNotFound IO InvalidOperation".split()
MESSAGES = (
    "'{a}'",
    "name '{a}' is not defined",
    "'{A}' object has no attribute '{b}'",
    "{a}() missing {d} required positional argument: '{b}'",
    "Cannot read properties of undefined (reading '{a}')",
    "{a}.{b} is not a function",
    "expected ';' before '{a}'",
    "'{a}' was not declared in this scope",
    "undefined reference to `{A}::{b}()'",
    "cannot find symbol {a}",
    "No such file or directory: '{path}'",
    "failed to {a} {b} after {n} ms",
    "{a} {b} {c}",
)
# (first line, a frame that repeats, last line)
TRACES = (
    (
        "Traceback (most recent call last):",
        '  File "{path}.py", line {n}, in {a}\n    {code}',
        "{error}Error: {message}",
    ),
    (
        "{error}Error{gap}Traceback (most recent call last)",
        "File {path}.py:{n}, in {a}({b}, {c})\n    {n} {code}\n--> {m} {code}",
        "{error}Error: {message}",
    ),
    (
        'Exception in thread "{a}" java.lang.{exception}Exception: {message}',
        "\tat {a}.{b}.{A}.{c}({A}.java:{n})",
        "\t... {d} more",
    ),
    (
        "Caused by: org.{a}.{b}.{A}Exception: {message}",
        "\tat org.{a}.{A}${d}.{c}({A}.kt:{n})",
        "",
    ),
    ("Uncaught {error}Error: {message}", "    at {A}.{a} ({path}.js:{n}:{d})", ""),
    ("{error}Error: {message}", "    at {a} (node:internal/{b}:{n}:{d})", "Node.js v{d}.{d}.0"),
    (
        "System.{exception}Exception: {message}",
        "   at {A}.{B}(String {a}, Int32 {b}) in C:\\{c}\\{A}.cs:line {n}",
        "",
    ),
    (
        "panic: runtime error: {message}",
        "main.{a}(0x{hex})\n\t{path}.go:{n} +0x{d}",
        "exit status 2",
    ),
    ("{path}.rb:{n}:in `{a}': {message} ({error}Error)", "\tfrom {path}.rb:{n}:in `{b}'", ""),
    (
        "PHP Fatal error:  {message} in {path}.php on line {n}",
        "#{d} {path}.php({n}): {A}->{a}()",
        "",
    ),
    ("Program received signal SIGSEGV.", "#{d}  0x0000{hex} in {a} ({b}=0x0) at {c}.c:{n}", ""),
    (
        "{a}.cpp: In function 'int {b}()':",
        "{a}.cpp:{n}:{d}: error: {message}\n  {n} | {code}\n      |     ^~~~",
        "make: *** [Makefile:{d}: {a}] Error 1",
    ),
    ("error[E0{n}]: {message}", " --> src/{a}.rs:{n}:{d}\n  |\n{n} | {code}\n  |   ^^^ {b}", ""),
    ("", "{path}.ts({n},{d}): error TS2{n}: {message}.", "Found {d} errors."),
    (
        "* thread #{d}, stop reason = signal SIGABRT",
        "    frame #{d}: 0x000000{hex} {a}`{A}::{b}() + {n}",
        "",
    ),
    ("{a}@{d}.0.{d} {path}", "+-- {b}@{d}.{n}.0\n| `-- {a}-{c}@{d}.{d}.1", ""),
    ("Error in {a}({b}, {c}) : {message}", "In addition: Warning message:", "Execution halted"),
    ("Error using {a} (line {n})", "Error in {a} (line {n})", ""),
    ("lua: {a}.lua:{n}: {message}\nstack traceback:", "\t{a}.lua:{n}: in function '{b}'", ""),
    ("", "{message} at {path}.pl line {n}.", ""),
    ("", "{A}.cs({n},{d}): error CS0{n}: {message}", "Build FAILED."),
    ("", "{A}.java:{n}: error: {message}", "{d} errors"),
    ("", "{A}.swift:{n}:{d}: error: {message}", ""),
    ("", "ERROR 1{n} (42000): {Complaint}", ""),
    ("", "Msg {n}, Level {d}, State 1, Line {d}\n{Complaint}.", ""),
    ("", "ORA-00{n}: {complaint}", ""),
)

# A tool that signs each line of its output looks much like a command to it.
TOOLS = """apt bash cargo cat cd chmod cmake composer cp curl docker dotnet dpkg find g++ gcc gem
    git go gradle grep helm java kubectl ld ls make mkdir mv mvn node npm npx pip pnpm python rm
    rsync sed sh ssh sudo systemctl tar wget yarn zsh""".split()
SEVERITIES = "ERR! ERR! WARN warn error error notice warning fatal".split()
COMPLAINTS = (
    "{a}: command not found",
    "command not found: {a}",
    "{path}: No such file or directory",
    "{path}: Permission denied",
    "cannot {verb} '{path}': Operation not permitted",
    "could not {verb} {a} {b}",
    "unable to {verb} {a}: connection refused",
    "failed to {verb} {a}: exit status {d}",
    "{a} {b} is not a valid {c}",
    "{a} was not found in {path}",
    "no such {a}: {b}",
    "unknown option --{a}",
    "missing {a} {b}",
    "code E{UPPER}",
    "errno -{d}",
    "deprecated {a}@{d}.{d}.0: use {b} instead",
    "{a} already exists",
    "unexpected response from {a}: {b} {c}",
    "see '{a} --help' for more information",
)
VERBS = "access build connect create find install load locate open read remove resolve run".split()
TOOL_LINES = (
    "{tool}: {complaint}",
    "{tool}: {severity}: {complaint}",
    "{tool}: Error {complaint}",
    "{tool}: line {d}: {complaint}",
    "{signer} {severity} {complaint}",
    "{signer} {severity} {message}",
    "{severity}: {complaint}",
    "{severity} {Complaint}.",
    "{level}: {Complaint}",
)
SIGNERS = "npm npm npm yarn pnpm gyp".split()
