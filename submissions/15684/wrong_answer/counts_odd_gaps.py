# Mistake: assumes that the ladder is right exactly when every gap holds an even number of rungs.
n, m, h = map(int, input().split())
gaps = [int(input().split()[1]) for _ in range(m)]
odd = sum(gaps.count(gap) % 2 for gap in range(1, n))
print(odd if odd <= 3 else -1)
