print(f"{sum(map(int, input().split())):02}")
