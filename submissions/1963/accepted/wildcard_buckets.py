# Primes that match one pattern, such as 1*33, are a step apart; the search grows whole sets.
from collections import defaultdict

buckets = defaultdict(set)
for n in range(1001, 10000, 2):
    if all(n % d for d in range(3, 100, 2)):
        for i in range(4):
            buckets[str(n)[:i] + "*" + str(n)[i + 1 :]].add(n)
neighbours = defaultdict(set)
for bucket in buckets.values():
    for prime in bucket:
        neighbours[prime] |= bucket

for _ in range(int(input())):
    a, b = map(int, input().split())
    level, seen, steps = {a}, {a}, 0
    while level and b not in level:
        level = set().union(*(neighbours[prime] for prime in level)) - seen
        seen |= level
        steps += 1
    print(steps if level else "Impossible")
