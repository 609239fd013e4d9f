package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// wordsOnPage has the words of each history on a page of verify, in the order of the terminal's report.
func wordsOnPage(t *testing.T, page string) map[string]string {
	t.Helper()
	var packed []byte
	if err := json.Unmarshal([]byte(regexp.MustCompile(`id="data">(.*?)</script>`).FindStringSubmatch(page)[1]), &packed); err != nil {
		t.Fatal(err)
	}
	var groups []struct {
		Histories []struct {
			File, Word, Detail string
			Warnings           []struct{ Head, Text string }
			Findings           []struct {
				Head          string
				Reason, After []string
			}
			Notes []string
		}
	}
	data, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(data).Decode(&groups)
	}
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, group := range groups {
		for _, h := range group.Histories {
			words := []string{h.File + ":", h.Word + h.Detail}
			for _, w := range h.Warnings {
				words = append(words, w.Head, w.Text)
			}
			for _, f := range h.Findings {
				words = slices.Concat(words, []string{f.Head}, f.Reason, f.After)
			}
			all[h.File] = strings.Join(append(words, h.Notes...), " ")
		}
	}
	return all
}

func TestThePageOfVerifyHasTheTerminalsWordsAndExitCode(t *testing.T) {
	var long, many strings.Builder
	for i := range 6000 {
		const query = `{"actor":"a","op":"isAlive","thread":"t%d","call":%d,"return":%[2]d,"result":%t}` + "\n"
		fmt.Fprintf(&long, query, 0, i, false)
		fmt.Fprintf(&many, query, i, i, true)
	}
	workspace(t, map[string]string{
		"long.jsonl": aHeader + long.String(), "many.jsonl": aHeader + many.String(), "no-calls.jsonl": aHeader,
		"slip.jsonl": aHeader + `{"actor":"a","op":"isAlive","thread":"t","call":1,"return":2,"result":true,"colour":"red"}`,
	})
	recorded, _ := filepath.Glob("testdata/histories/*/*.jsonl")
	for _, c := range []struct {
		files []string
		flags string
		code  int
	}{
		{recorded, "", 1},
		{recorded, "--contract atomic", 1},
		{[]string{"long.jsonl"}, "", 0},
		{[]string{"no-calls.jsonl", "many.jsonl", "slip.jsonl"}, "", 1},
		{[]string{"no-calls.jsonl"}, "--strict", 1},
		{[]string{"long.jsonl", "many.jsonl"}, "--timeout 1ns", 3},
	} {
		line := fmt.Sprint("verify --html page.html ", c.flags, " ", strings.Join(c.files, " "))
		code, printed := threadlife(t.Context(), line)
		page := contents(t, "page.html")
		words := wordsOnPage(t, page)
		var shown []string
		for _, file := range c.files {
			shown = append(shown, strings.Fields(words[file])...)
		}
		if code != c.code || len(page) > 100_000 || !slices.Equal(shown, strings.Fields(printed)) {
			t.Errorf("threadlife %s: exit %d, and printed\n%s\nThe page has %d bytes, and says\n%s", line, code, printed, len(page), shown)
		}
	}
}
