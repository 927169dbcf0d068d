print("\x1b[32m3\x1b[0m")
