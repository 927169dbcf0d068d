# Mistake: removes repeats from a set of sizes, so two different regions of one size count once.
n, m = map(int, input().split())
w = m + 1
board = "".join(input() + "#" for _ in range(n)) + "#" * w
size = [0] * len(board)
for start, cell in enumerate(board):
    if cell == "0" and not size[start]:
        region = [start]
        size[start] = 1
        for p in region:
            for q in (p - w, p - 1, p + 1, p + w):
                if board[q] == "0" and not size[q]:
                    size[q] = 1
                    region.append(q)
        for p in region:
            size[p] = len(region)


def digit(p):
    return 0 if board[p] == "0" else (1 + sum({size[p - w], size[p - 1], size[p + 1], size[p + w]})) % 10


for r in range(n):
    print("".join(str(digit(r * w + c)) for c in range(m)))
