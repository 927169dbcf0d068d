def descend(depth):
    return 3 if depth == 0 else descend(depth - 1)


print(descend(50_000))
