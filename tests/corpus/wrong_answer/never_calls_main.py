def main():
    print(sum(map(int, input().split())))
