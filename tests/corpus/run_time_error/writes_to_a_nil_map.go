package main

func main() {
	var sums map[int]int
	sums[1] = 3
}
