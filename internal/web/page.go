// Package web writes the pages: the course, the playground, and the reports of explore and verify.
// Each is one HTML file that needs no server and no network. docs/browser.md describes them.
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
	"path"
	"strings"
)

//go:embed assets
var assets embed.FS

// asset names a style sheet or a script. A page's scripts share one scope, and each uses only those before it.
type asset string

// withPlayer puts the player's assets before a page's own.
func withPlayer(own ...asset) []asset {
	return append([]asset{
		"source.css", "player.css", "picture.css", "records.css", "history.css",
		"game.js", "link.js", "source.js", "status.js", "columns.js", "records.js", "picture.js", "history.js", "player.js",
	}, own...)
}

// page is what page.html is filled with.
type page struct {
	Title, ScriptHash string
	Style             template.CSS
	Script            template.JS
	// Data and Checker are gzipped. Only the playground has a checker, and only it may start a worker.
	Data, Checker []byte
}

// writePage writes a page that has some assets beside page.css and dom.js.
func writePage[Data any](w io.Writer, title string, own []asset, data Data) error {
	p, err := newPage(title, own, data)
	if err != nil {
		return err
	}
	return p.write(w)
}

// newPage packs the data as gzipped JSON, which travels in base64. The scripts make only text nodes of it,
// so nothing in it can become markup.
func newPage[Data any](title string, own []asset, data Data) (*page, error) {
	text, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	all := append([]asset{"page.css", "dom.js"}, own...)
	script := `"use strict";` + "\n" + concat(".js", all)
	hash := sha256.Sum256([]byte(script))
	return &page{
		Title: title, ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Style: template.CSS(concat(".css", all)), Script: template.JS(script), Data: compress(text),
	}, nil
}

func (p *page) write(w io.Writer) error {
	frame, err := template.ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	return frame.Execute(w, p)
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write(data) // a buffer takes everything
	_ = zip.Close()
	return packed.Bytes()
}

// concat joins the assets of one kind.
func concat(extension string, names []asset) string {
	var all strings.Builder
	for _, name := range names {
		if path.Ext(string(name)) != extension {
			continue
		}
		text, err := assets.ReadFile("assets/" + string(name))
		if err != nil {
			panic(err)
		}
		all.Write(text)
	}
	// A browser hashes a script with its line ends made plain, whatever a checkout did to them.
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}
