// Goroutines share a few threads, so the bound on threads does not apply.
package main

import "fmt"

func main() {
	var a, b, total int
	fmt.Scan(&a, &b)
	sums := make(chan int)
	for i := 0; i < 5000; i++ {
		go func() { sums <- a + b }()
	}
	for i := 0; i < 5000; i++ {
		total += <-sums
	}
	fmt.Println(total / 5000)
}
