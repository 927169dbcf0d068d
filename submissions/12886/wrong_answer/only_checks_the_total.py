# Mistake: believes that a total divisible by 3 is enough.
print(1 if sum(map(int, input().split())) % 3 == 0 else 0)
