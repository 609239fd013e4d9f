package races_test

import (
	"context"
	"fmt"
	"log"

	"example.com/threadlife/check/races"
)

func Example() {
	race, err := races.Find("JDK-8307068")
	if err != nil {
		log.Fatal(err)
	}
	found, err := race.Check(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Title)
	fmt.Println(found.Verdict, found.Faulty.Fault, found.Faulty.Schedule[len(found.Faulty.Schedule)-1])
	// Output:
	// eetop is published before the thread is listed
	// pass no-use-after-free u unpark.permit
}
