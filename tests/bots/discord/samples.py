"""Clear-cut inputs."""

PYTHON = """import sys

def average(numbers):
    if not numbers:
        raise ValueError("no numbers")
    return sum(numbers) / len(numbers)"""

JAVA = """import java.util.List;
public class Door {
    public static void main(String[] args) {
        System.out.println("open");
    }
}"""

RUST = """fn main() {
    let mut names: Vec<String> = Vec::new();
    names.push("a".to_string());
    println!("{:?}", names);
}"""

JAVASCRIPT = """const button = document.querySelector('#save');
button.addEventListener('click', () => {
  console.log('saved');
});"""

TRACEBACK = """Traceback (most recent call last):
  File "shop.py", line 14, in <module>
    total = cart["sum"]
KeyError: 'sum'"""

LOG = """2026-03-02 14:11:07 INFO  worker-3 finished job 8812 in 412 ms
2026-03-02 14:11:09 WARN  queue depth is 950
2026-03-02 14:11:15 ERROR worker-1 lost its connection"""

PROSE = """I have read the manual twice and still do not see why this is slow.
Could somebody explain what the second paragraph is trying to say?
Thank you all for your patience with me."""

TALK = [
    "hey all\nanyone around tonight?\nwe could try the new map\nlol\nping me if so",
    "To do:\n- buy milk\n- call the bank\n- fix the door\n- water the plants",
    "Pros:\n  - fast\n  - cheap\nCons:\n  - loud\n  - ugly",
    "1. Open the settings\n2. Click on Advanced\n3. Turn off the cache\n4. Restart it",
    "> I never said that\n> and if I did\n> it was long ago\n> so let it go\nsure you did",
    "The kettle sings at five,\nthe cat declines to wake;\nthe street's alive,\nI cut the cake.",
    "https://example.com/a?b=1\nhttps://example.org/c_d\nhttps://example.net/e#f\nhttps://example.com",
    "| Team | Won | Lost |\n|---|---|---|\n| Red | 3 | 1 |\n| Blue | 2 | 2 |\n| Green | 0 | 4 |",
    "Name: Sam\nAge: 23\nCountry: Chile\nHobbies: chess, running\nLanguages: Python, a bit of C",
    "# Rules\n**Be kind** to others\n## Channels\nUse `#help` for questions\n-# As of May",
    "<@12> <@34>\n<:wave:56> <:wave:56>\n<#78>\n<t:1700000000:R>\n<a:party:90>",
]

# In pieces, so that secret scanners leave this file alone.
LEAKED_TOKEN = ".".join(["MTA" + "x" * 23, "Gabcde", "y" * 38])


def fenced(code, tag=""):
    return f"```{tag}\n{code}\n```"


def long_python(functions):
    return "\n".join(
        f"def step_{n}(self, items):\n    return [item for item in items if item is not None]"
        for n in range(functions)
    )
