"""Generated repositories in the papers' 25 languages, for `make papers-smoke`.

`python -m tests.training.toy_languages WORK` leaves WORK/manifest.tsv and WORK/remote.
"""

import sys
from pathlib import Path

from tests.training.tiny_corpus import TEMPLATES, publish

TOY_TEMPLATES = TEMPLATES | {
    "asm": ["{a}_{b}:\n    mov eax, [ebx + {n}]\n    call print_{a}", "    push dword {n}"],
    "c": [
        "#include <{a}.h>",
        'static int {a}(const char *{b}) {{\n    return printf("%s {n}", {b}); }}',
    ],
    "cpp": [
        "std::vector<int> {a}({n});",
        "template <typename T> void {a}(T& {b}) {{\n    std::cout << {b} << std::endl; }}",
    ],
    "cs": [
        "public sealed class A{n} {{\n    public string {a} {{ get; set; }} }}",
        'namespace N{n} {{ class C {{ void M() {{\n    Console.WriteLine($"{b}"); }} }} }}',
    ],
    "css": [".{a} > .{b} {{\n  margin-top: {n}px;\n  color: #a{n}f; }}"],
    "hs": ["{a} :: Maybe Int -> IO ()\n{a} {b} = mapM_ print $ fmap (+ {n}) {b}"],
    "html": ['<div class="{a}">{b}</div>', '<a href="/{a}/{n}">{b}</a>'],
    "java": [
        "final class A{n} extends Object {{\n    private final List<String> {a} = null; }}",
        'class B{n} {{ void {a}() {{\n    System.out.println("{b}"); }} }}',
    ],
    "js": ["const {a} = require('{b}');", "function {a}({b}) {{\n  console.log({b}, {n}); }}"],
    "kt": ["fun {a}({b}: Int): Int = {b} + {n}", 'val {a} = listOf("{b}", "{n}")'],
    "lua": ["local function {a}({b})\n  return {b} ~= nil end", "local {a} = {{ {b} = {n} }}"],
    "m": ["function y = {a}({b})\n  y = zeros({n}, 1) .* {b}(:, 1);\n  disp(num2str(y));\nend"],
    "mm": ["@interface {a}{n} : NSObject\n@property (nonatomic) NSString *{b};\n@end"],
    "php": ["<?php\n${a} = $this->{b}({n});\necho ${a}['{b}'];\n?>"],
    "pl": ["my ${a} = shift @{b};", 'sub {a}_{b} {{\n    print "${a}" if $_ =~ /{n}/; }}'],
    "r": ["{a} <- c({n}, {b}$x)", "library({a}r)", "{a} <- function({b}) is.na({b})"],
    "rb": ["require '{a}/{b}'", '{a}.each do |{b}|\n  puts "#{{{b}}} {n}"\nend'],
    "scala": [
        "case class A{n}({a}: Option[Int])",
        "object B{n} {{\n  implicit val {b} = Seq(1) }}",
    ],
    "sh": ['echo "${a}" | grep -v {b}', 'if [ -f "${a}" ]; then\n  rm -f "${b}.{n}"\nfi'],
    "swift": ["func {a}(_ {b}: Int?) -> Int {{\n    guard let x = {b} else {{ return {n} }}\n}}"],
    "ts": ["export interface A{n} {{\n  readonly {a}: string; }}", "let {a}: number[] = [{n}];"],
    "vb": ["Module M{n}\n    Dim {a} As Integer = {n}\n    Public Sub {b}()\nEnd Sub\nEnd Module"],
}

if __name__ == "__main__":
    work = Path(sys.argv[1]).resolve()
    manifest = publish(work / "remote", TOY_TEMPLATES)
    (work / "manifest.tsv").write_text(manifest)
