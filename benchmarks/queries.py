"""The processor time of queries over a generated sheet of 50,000 rows. Each result is compared with Python's own.

python benchmarks/queries.py
"""

import random
import time
from collections import Counter

from rebut.clerk.queries.running import run_query
from rebut.clerk.queries.tables import QueryTable
from rebut.readers.tabular import read_csv

ROWS = 50_000
DEPOTS = ["Leeds", "York", "Hull", "Derby", "Stoke"]


def prepared(name: str, lines: list[str]) -> QueryTable:
    [document] = read_csv("\n".join(lines).encode())
    start = time.process_time()
    table = QueryTable(document.tables[0], document, name)
    print(f"Preparing {name}: {time.process_time() - start:.2f} s")
    return table


def main() -> None:
    chance = random.Random(0)
    orders = [
        (
            number,
            chance.choice(DEPOTS),
            chance.choice(["late", "on time"]),
            chance.randrange(1, 500),
            chance.randrange(90),
        )
        for number in range(1, ROWS + 1)
    ]
    prices = [chance.randrange(1, 10_000) for _ in range(90)]
    lines = [f"{number},{depot},{status},{units},P{part}" for number, depot, status, units, part in orders]
    tables = {
        "S1.1": prepared("orders", ["Order,Depot,Status,Units,Part", *lines, f",,,{sum(row[3] for row in orders)},"]),
        "S2.1": prepared("prices", ["Part,Price", *(f"P{part},{price}" for part, price in enumerate(prices))]),
    }
    units, worth = Counter[str](), 0
    for _, depot, _, count, part in orders:
        units[depot] += count
        worth += count * prices[part]
    late = sum(order[1:3] == ("Leeds", "late") for order in orders)
    expected = {
        "SELECT count(*) FROM S1.1 WHERE Depot = 'Leeds' AND Status = 'late'": [[late]],
        "SELECT Depot, sum(Units) FROM S1.1 GROUP BY Depot": sorted(map(list, units.items())),
        "SELECT sum(Units * Price) FROM S1.1 JOIN S2.1 USING (Part)": [[worth]],
    }
    for sql, rows in expected.items():
        start = time.process_time()
        found = run_query(sql, tables.__getitem__, lambda number: False)
        print(f"{time.process_time() - start:.2f} s, {'right' if found.rows == rows else 'WRONG'}: {sql}")
        print(f"  {found.working}")


if __name__ == "__main__":
    main()
