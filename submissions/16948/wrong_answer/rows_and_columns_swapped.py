# Mistake: reads each square as (column, row), but the moves are not symmetric.
from collections import deque

n = int(input())
x1, y1, x2, y2 = map(int, input().split())
dist = {(y1, x1): 0}
q = deque(dist)
while q:
    y, x = q.popleft()
    for dy, dx in (-2, -1), (-2, 1), (0, -2), (0, 2), (2, -1), (2, 1):
        if 0 <= y + dy < n and 0 <= x + dx < n and (y + dy, x + dx) not in dist:
            dist[y + dy, x + dx] = dist[y, x] + 1
            q.append((y + dy, x + dx))
print(dist.get((y2, x2), -1))
