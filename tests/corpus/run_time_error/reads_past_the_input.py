first = input()
second = input()
print(int(first) + int(second))
