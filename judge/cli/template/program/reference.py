"""The solution that answers every test. Any language that the judge knows will do."""

input()
print(sum(map(int, input().split())))
