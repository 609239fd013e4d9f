package jvm_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/threadlife/check/jvm"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

func ExampleJDK_Trials() {
	ctx, s := context.Background(), scenarios.Must("double-start")
	jdk, err := jvm.Open(ctx, os.Getenv("JAVA_HOME"))
	if err != nil {
		log.Fatal(err)
	}
	table, err := trial.Judge(ctx, s, jdk.VM(), jdk.Trials(ctx, s, jvm.Options{}), trial.Options{Trials: 10_000})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range table.Rows {
		fmt.Println(row.Count, s.Describe(row.Outcome), row.Model)
	}
}

func ExampleExport() {
	var java strings.Builder
	if err := jvm.Export(&java, scenarios.Must("double-start"), spec.HotSpot21); err != nil {
		log.Fatal(err)
	}
	_, actor, _ := strings.Cut(java.String(), "void run$a() {")
	actor, _, _ = strings.Cut(actor, "\n    }")
	fmt.Println(strings.ReplaceAll(actor, "        ", ""))
	// Output:
	// jitter();
	// try { t.start(); ra = "ok"; } catch (Throwable $e) { ra = thrown($e); }
}
