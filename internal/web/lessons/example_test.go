package lessons_test

import (
	"fmt"
	"log"

	"example.com/threadlife/internal/web/lessons"
)

func ExampleAll() {
	lesson := lessons.All()[2]
	part := lesson.Parts[0]
	m, err := part.Compile(part.Claim)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(lesson.Title)
	fmt.Println(m.Protocol().Mutations(), m.Claims()[0].Text)
	// Output:
	// Why start() is synchronized
	// [unlock:t.monitor@start] violates one-native-thread
}
