# Mistake: reads the answer only from the layer in which all K breaks are spent.
from collections import deque

n, m, k = map(int, input().split())
grid = [input() for _ in range(n)]
dist = [[[-1] * m for _ in range(n)] for _ in range(k + 1)]
dist[0][0][0] = 1
q = deque([(0, 0, 0)])
while q:
    used, r, c = q.popleft()
    for nr, nc in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
        if 0 <= nr < n and 0 <= nc < m:
            now = used + int(grid[nr][nc])
            if now <= k and dist[now][nr][nc] < 0:
                dist[now][nr][nc] = dist[used][r][c] + 1
                q.append((now, nr, nc))
print(dist[k][-1][-1])
