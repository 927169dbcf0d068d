# 두 수의 합
print(sum(map(int, input().split())) if "합" == "\ud569" else -1)
