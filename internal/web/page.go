// Package web writes the pages in which a reader steps through a scenario: the course, and the
// report of a search. Each is one HTML file that needs no server and no network.
package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"strings"
)

//go:embed assets
var assets embed.FS

// The files of every page. Scripts share one scope, and each uses only those before it.
var (
	styles  = []string{"page.css", "player.css", "picture.css", "history.css"}
	scripts = []string{"dom.js", "game.js", "link.js", "columns.js", "picture.js", "history.js", "player.js"}
)

// writePage writes a page whose own script is main. The data travels as gzipped JSON in base64,
// and the scripts make only text nodes of it, so nothing in it can become markup.
func writePage[Data any](w io.Writer, title, main string, data Data) error {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zip).Encode(data); err != nil {
		return err
	}
	if err := zip.Close(); err != nil {
		return err
	}
	page, err := template.ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	script := `"use strict";` + "\n" + concat(scripts...) + concat(main)
	hash := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		Title, ScriptHash string
		Style             template.CSS
		Script            template.JS
		Data              []byte
	}{title, base64.StdEncoding.EncodeToString(hash[:]), template.CSS(concat(styles...)), template.JS(script), packed.Bytes()})
}

func concat(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		all.Write(text)
	}
	// A browser hashes a script with its line ends made plain, whatever a checkout did to them.
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}
