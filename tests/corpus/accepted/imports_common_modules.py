import bisect, collections, copy, decimal, fractions, functools, heapq, itertools, math, random, re

terms = collections.deque(re.findall(r"\d+", input()))
random.shuffle(terms)
print(sum(map(decimal.Decimal, terms)))
