package main

import (
	"fmt"
	"time"
)

func main() {
	answer := make(chan int)
	go func() {
		for start := time.Now(); time.Since(start) < 18*time.Second; {
		}
		answer <- 3
	}()
	fmt.Println(<-answer)
}
