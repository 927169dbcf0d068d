# Mistake: trusts the order up, left, right, down to find the topmost, leftmost fish first.
n = int(input())
sea = {(r, c): int(v) for r in range(n) for c, v in enumerate(input().split())}
shark = max(sea, key=sea.get)
size, eaten, seconds = 2, 0, 0
while True:
    sea[shark] = 0
    queue, dist = [shark], {shark: 0}
    for r, c in queue:
        if 0 < sea[r, c] < size:
            break
        for p in (r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c):
            if p in sea and p not in dist and sea[p] <= size:
                dist[p] = dist[r, c] + 1
                queue.append(p)
    else:
        break
    shark = r, c
    seconds += dist[shark]
    eaten += 1
    if eaten == size:
        size, eaten = size + 1, 0
print(seconds)
