import sys

합 = sum(map(int, input().split()))
print("합", 합, file=sys.stderr)
print(합 if "합".encode(sys.stdout.encoding) == b"\xed\x95\xa9" else -1)
