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

# In pieces, so that secret scanners leave this file alone.
LEAKED_TOKEN = ".".join(["MTA" + "x" * 23, "Gabcde", "y" * 38])


def fenced(code, tag=""):
    return f"```{tag}\n{code}\n```"


def long_python(functions):
    return "\n".join(
        f"def step_{n}(self, items):\n    return [item for item in items if item is not None]"
        for n in range(functions)
    )
