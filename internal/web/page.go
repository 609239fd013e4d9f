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
		"player.css", "picture.css", "records.css", "history.css",
		"game.js", "link.js", "columns.js", "records.js", "picture.js", "history.js", "player.js",
	}, own...)
}

// writePage writes a page that has some assets beside page.css and dom.js. The data travels as gzipped
// JSON in base64, and the scripts make only text nodes of it, so nothing in it can become markup.
func writePage[Data any](w io.Writer, title string, own []asset, data Data) error {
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
	all := append([]asset{"page.css", "dom.js"}, own...)
	script := `"use strict";` + "\n" + concat(".js", all)
	hash := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		Title, ScriptHash string
		Style             template.CSS
		Script            template.JS
		Data              []byte
	}{title, base64.StdEncoding.EncodeToString(hash[:]), template.CSS(concat(".css", all)), template.JS(script), packed.Bytes()})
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
