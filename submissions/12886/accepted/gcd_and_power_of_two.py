# The piles can be levelled exactly when their total, in units of their gcd, is 3 times a power of two.
from math import gcd

a, b, c = map(int, input().split())
share, rest = divmod((a + b + c) // gcd(a, gcd(b, c)), 3)
print(int(rest == 0 and share & (share - 1) == 0))
