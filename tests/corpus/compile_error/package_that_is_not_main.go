package hw1

func main() { println(3) }
