# Mistake: a table filled from the top left never tries a step up or to the left.
n, m = map(int, input().split())
walls = [0] + [9] * (m - 1)
for _ in range(n):
    left = 9
    for j, cell in enumerate(input()):
        left = walls[j] = min(left, walls[j]) + (cell == "1")
print(n + m - 1 if walls[-1] <= 1 else -1)
