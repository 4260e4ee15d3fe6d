//go:build !purego

package tiles

import "golang.org/x/sys/cpu"

// hasVectors is read by the assembly, which hands each call to its plain twin when it is false.
var hasVectors = cpu.X86.HasAVX2 //nolint:unused // read by the assembly
