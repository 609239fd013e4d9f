package syntax

import (
	"encoding/binary"
	"unicode/utf16"
)

// Text is a Java string. It has two bytes for each char, the high one first, so Go's operators
// join and compare texts as Java does, even where half of a surrogate pair stands alone.
type Text string

// TextOf converts a Go string.
func TextOf(s string) Text {
	var units []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		units = binary.BigEndian.AppendUint16(units, unit)
	}
	return Text(units)
}

// Char is the text of one char.
func Char(unit uint16) Text { return Text(binary.BigEndian.AppendUint16(nil, unit)) }

// Len counts the chars.
func (t Text) Len() int { return len(t) / 2 }

// At is one char.
func (t Text) At(i int) uint16 { return uint16(t[2*i])<<8 | uint16(t[2*i+1]) }

// Slice is the chars from one index up to another.
func (t Text) Slice(from, to int) Text { return t[2*from : 2*to] }

func (t Text) String() string {
	units := make([]uint16, t.Len())
	for i := range units {
		units[i] = t.At(i)
	}
	return string(utf16.Decode(units))
}
