import sys

sys.stdout.buffer.write(b"3\xff\xfe\n")
