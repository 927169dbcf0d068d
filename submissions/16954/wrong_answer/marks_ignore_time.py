# Mistake: a cell is entered only once, though it may be needed again later.
board = [input() for _ in range(8)]
queue = [(7, 0, 0)]
visited = {(7, 0)}
for r, c, t in queue:
    if (r, c) == (0, 7):
        print(1)
        break
    for y in range(max(r - 1, 0), min(r + 2, 8)):
        for x in range(max(c - 1, 0), min(c + 2, 8)):
            hit = any(0 <= row < 8 and board[row][x] == "#" for row in (y - t, y - t - 1))
            if not hit and (y, x) not in visited:
                visited.add((y, x))
                queue.append((y, x, t + 1))
else:
    print(0)
