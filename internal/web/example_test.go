package web_test

import (
	"bytes"
	"fmt"
	"log"

	"example.com/threadlife/internal/web"
)

func ExampleLearn() {
	var page bytes.Buffer
	if err := web.Learn(&page); err != nil {
		log.Fatal(err)
	}
	first, _ := page.ReadString('\n')
	fmt.Print(first)
	// Output: <!doctype html>
}
