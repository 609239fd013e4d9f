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

// VMs lists the built-in VMs, oldest HotSpot first. It leaves out hotspot22 and hotspot23.
func VMs() []VM { return append(hotSpots(), JamVMClasspath, JamVMOpenJDK) }

func hotSpots() []VM { return []VM{HotSpot8, HotSpot11, HotSpot17, HotSpot21, HotSpot25} }

// between has the models of two short-lived releases, which are built in but searched only when named.
var between = []VM{"hotspot22", "hotspot23"}

// BuiltIn reports whether threadlife has a protocol of that name.
func (vm VM) BuiltIn() bool { return slices.Contains(VMs(), vm) || slices.Contains(between, vm) }

// ParseVM returns the built-in VM of that name.
func ParseVM(name string) (VM, error) {
	if !VM(name).BuiltIn() {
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
