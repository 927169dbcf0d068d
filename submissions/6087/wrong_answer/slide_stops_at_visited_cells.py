# Mistake: a straight run stops at a visited cell instead of passing over it.
w, h = map(int, input().split())
free = {(y, x): kind for y in range(h) for x, kind in enumerate(input()) if kind != "*"}
source, target = (p for p in free if free[p] == "C")
mirrors = {source: -1}
queue = [source]
for y, x in queue:
    for dy, dx in (0, 1), (1, 0), (0, -1), (-1, 0):
        p = y + dy, x + dx
        while p in free and p not in mirrors:
            mirrors[p] = mirrors[y, x] + 1
            queue.append(p)
            p = p[0] + dy, p[1] + dx
print(mirrors[target])
