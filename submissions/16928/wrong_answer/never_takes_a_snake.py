# Mistake: one left-to-right pass, although a snake can drop the token in front of a better ladder.
n, m = map(int, input().split())
goes_to = list(range(101))
for _ in range(n + m):
    x, y = map(int, input().split())
    goes_to[x] = y

dp = [999] * 101
dp[1] = 0
for i in range(1, 100):
    for die in range(1, 7):
        if i + die <= 100 and goes_to[i + die] > i:
            dp[goes_to[i + die]] = min(dp[goes_to[i + die]], dp[i] + 1)
print(dp[100])
