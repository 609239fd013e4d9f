package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// VM names a virtual machine, and with it a protocol.
type VM string

// The built-in VMs.
const (
	HotSpot8       VM = "hotspot8"
	HotSpot11      VM = "hotspot11"
	HotSpot17      VM = "hotspot17"
	HotSpot21      VM = "hotspot21"
	HotSpot25      VM = "hotspot25"
	JamVMClasspath VM = "jamvm-classpath"
	JamVMOpenJDK   VM = "jamvm-openjdk"
)

// VMs lists the built-in VMs, oldest HotSpot first.
func VMs() []VM { return append(hotSpots(), JamVMClasspath, JamVMOpenJDK) }

func hotSpots() []VM { return []VM{HotSpot8, HotSpot11, HotSpot17, HotSpot21, HotSpot25} }

// ParseVM returns the built-in VM of that name.
func ParseVM(name string) (VM, error) {
	if !slices.Contains(VMs(), VM(name)) {
		return "", unknownVM(VM(name), VMs(), "")
	}
	return VM(name), nil
}

func unknownVM(name VM, known []VM, remark string) error {
	return fmt.Errorf("unknown VM %.40q (the VMs are %s%s)%s", name, commaList(known), remark, Suggest(name, known))
}

// Release is the Java release of a HotSpot VM, and 0 for any other.
func (vm VM) Release() int {
	release, _ := strconv.Atoi(strings.TrimPrefix(string(vm), "hotspot"))
	return release
}

func commaList[S ~string](names []S) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
