from pathlib import Path

from plangrec_core.scan import Entry, Selector, scan

PYTHON = """\
import json
from pathlib import Path


def load_orders(folder):
    orders = []
    for path in sorted(Path(folder).glob("*.json")):
        with path.open(encoding="utf-8") as stream:
            orders.extend(json.load(stream))
    return [order for order in orders if order["total"] is not None]


if __name__ == "__main__":
    print(len(load_orders("café")))
"""

JAVASCRIPT = """\
const express = require("express");
const app = express();

app.get("/orders/:id", async (req, res) => {
  const order = await store.find(req.params.id);
  if (order === undefined) {
    return res.status(404).json({ error: "missing" });
  }
  console.log(`sending ${order.id}`);
  res.json(order);
});

module.exports = app;
"""

TYPESCRIPT = """\
import { store } from "./store";

export interface Order {
  id: number;
  items: string[];
}

export type Filter = (order: Order) => boolean;

export async function findOrders(owner: string, keep: Filter): Promise<Order[]> {
  const orders: Order[] = await store.all(owner);
  return orders.filter(keep);
}
"""

C = """\
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    char *buffer = malloc(256 * sizeof(char));
    FILE *file = fopen(argv[1], "r");
    while (fgets(buffer, 256, file) != NULL) {
        printf("%s", buffer);
    }
    free(buffer);
    return EXIT_SUCCESS;
}
"""

CPP = """\
#include <iostream>
#include <vector>

template <typename T>
void show(const std::vector<T>& values) {
    for (const auto& value : values) {
        std::cout << value << std::endl;
    }
}

int main() {
    show(std::vector<int>{1, 2, 3});
}
"""

SHELL = """\
set -euo pipefail
export BACKUP_DIR="${1:-/var/backups}"
mkdir -p "$BACKUP_DIR"
for file in "$HOME"/*.conf; do
    if [ -f "$file" ]; then
        echo "copying $file" >&2
        cp -a "$file" "$BACKUP_DIR/"
    fi
done
tar -czf backup.tar.gz "$BACKUP_DIR" 2>/dev/null
"""

SQL = """\
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    placed_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX orders_by_customer ON orders (customer_id);
INSERT INTO orders (id, customer_id) VALUES (1, 7);
SELECT customer_id, COUNT(*) AS total
FROM orders
WHERE placed_at IS NOT NULL
GROUP BY customer_id
ORDER BY total DESC;
"""

CSS = """\
.order-card {
  display: flex;
  margin: 0 auto 1rem;
  border: 1px solid #ddd;
  background-color: #fff;
}
.order-card:hover {
  box-shadow: 0 2px 4px rgba(0, 0, 0, 0.2);
  font-weight: bold;
}
"""

HTML = """\
<div class="orders">
  <h1 class="title">Your orders</h1>
  <ul class="list">
    <li><a href="/orders/1">First order</a></li>
    <li><a href="/orders/2">Second order</a></li>
  </ul>
  <p class="note">Prices include tax.</p>
  <button type="submit" class="btn">Pay</button>
</div>
"""

JSON = """\
{
  "name": "orders",
  "version": "1.2.0",
  "private": true,
  "description": "Keeps orders",
  "dependencies": {
    "express": "^4.19.0",
    "lodash": "^4.17.21"
  }
}
"""

ERROR_PAGE = """\
<html>
<head><title>502 Bad Gateway</title></head>
<body>
<center><h1>502 Bad Gateway</h1></center>
</body>
</html>
"""


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def scan_one(detector, name, content, rules=None):
    data = content if isinstance(content, bytes) else content.encode()
    rules = rules or Selector(lambda _: b"").rules(name)
    return scan([Entry(name, lambda limit: data[:limit], rules)], detector)
