# Mistake: a state reached with ten tilts is still expanded, so an eleventh tilt counts.
n, m = map(int, input().split())
board = "".join(input() for _ in range(n))


def slide(p, d):
    while board[p] != "O" and board[p + d] != "#":
        p += d
    return p


def bfs():
    queue = [(board.index("R"), board.index("B"), 0)]
    visited = set()
    for red, blue, tilts in queue:
        if tilts > 10:
            break
        for d in -m, m, -1, 1:
            r, b = slide(red, d), slide(blue, d)
            if board[b] == "O":
                continue
            if board[r] == "O":
                return tilts + 1
            if r == b:
                r, b = (r - d, b) if abs(r - red) > abs(b - blue) else (r, b - d)
            if (r, b) not in visited:
                visited.add((r, b))
                queue.append((r, b, tilts + 1))
    return -1


print(bfs())
