padding = " \t\n" * 80_000
print(padding, sum(map(int, input().split())), padding)
