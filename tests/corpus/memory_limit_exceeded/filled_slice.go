package main

import "fmt"

func main() {
	table := make([]int64, 100_000_000)
	for i := range table {
		table[i] = int64(i)
	}
	fmt.Println(table[3])
}
