# Mistake: adds one for every group that moves, although all groups of a day move together.
n, low, high = map(int, input().split())
land = {(r, c): int(v) for r in range(n) for c, v in enumerate(input().split())}
moves, before = 0, -1
while moves != before:
    before = moves
    morning = dict(land)
    while morning:
        group = [morning.popitem()]
        for (r, c), people in group:
            for p in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
                if p in morning and low <= abs(morning[p] - people) <= high:
                    group.append((p, morning.pop(p)))
        moves += len(group) > 1
        land.update(dict.fromkeys(dict(group), sum(people for _, people in group) // len(group)))
print(moves)
