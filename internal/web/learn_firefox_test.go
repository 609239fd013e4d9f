package web

import (
	"slices"
	"testing"
)

func TestALessonInFirefox(t *testing.T) {
	page, err := coursePage()
	if err != nil {
		t.Fatal(err)
	}
	lessons := course(t)
	l := lessons[slices.IndexFunc(lessons, func(l lesson) bool { return l.ID == "synchronized-start" })]
	p := openInFirefox(t, page)
	p.load("")
	p.click(`.card[href*="synchronized-start"]`)
	p.await(`document.querySelector(".player")`)
	p.press(solutionKeys(l.Parts[0]))
	p.want("#won", "There is no shorter way")
	p.typeIn("#sequel", "\ue007") // Enter
	p.want(".goal", l.Parts[0].Sequel.Name)
	p.want("#status", "waits at start.lock for t.monitor")
	p.load("")
	p.want("#score", "1 of")
}
