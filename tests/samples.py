"""Small programs that leave no doubt about their language."""

PYTHON = '''\
import os

def disk_usage(folder):
    """Add up the files' sizes."""
    sizes = [os.path.getsize(name) for name in os.listdir(folder)]
    if not sizes:
        raise ValueError(f"{folder} is empty")
    return sum(sizes)
'''

GO = """\
package main

import "fmt"

func main() {
\ttotal, err := add(1, 2)
\tif err != nil {
\t\tfmt.Println(err)
\t}
}
"""

SQL = """\
SELECT c.name, COUNT(*) AS orders
FROM customers c
LEFT JOIN orders o ON o.customer_id = c.id
GROUP BY c.name
ORDER BY orders DESC;
"""

LOG = """\
2025-06-01 09:15:02 INFO  starting the import of 3 files
2025-06-01 09:15:04 WARN  row 17 has no date and was skipped
2025-06-01 09:15:09 ERROR the connection to the database timed out
"""

CONSOLE = """\
$ git clone https://example.com/tool.git
Cloning into 'tool'...
$ cd tool && ls -la
$ sudo apt-get install -y libssl-dev
"""

PYCON = """\
>>> import math
>>> print(math.sqrt(len("four")))
2.0
"""

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
}
