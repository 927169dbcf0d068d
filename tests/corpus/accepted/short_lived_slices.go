// Allocates 256 MiB in all, but keeps 1 MiB.
package main

import "fmt"

var recent [64][]byte

func main() {
	for i := 0; i < 16384; i++ {
		recent[i%64] = make([]byte, 16384)
		recent[i%64][0] = 3
	}
	fmt.Println(recent[0][0])
}
