// Package rosbags gives tests ROS 2 bags that an independent implementation wrote: the Python library rosbags.
package rosbags

import (
	_ "embed"
	"os/exec"
	"strings"
	"testing"

	"gridstar/test/prereq"
)

//go:embed record.py
var script string

// Whole names the bags that hold the same run as ros1.bag, and have lost nothing.
var Whole = []string{
	"mcap", "mcap_lz4", "mcap_zstd", "mcap_file_zstd", "mcap_message_zstd", "mcap_split", "mcap_big_endian",
	"sqlite3", "sqlite3_file_zstd", "sqlite3_message_zstd", "sqlite3_split",
}

// Record writes the named recordings of one run of a Nav2 robot into a folder. record.py lists them.
func Record(tb testing.TB, folder string, names ...string) {
	tb.Helper()
	command := exec.CommandContext(tb.Context(), prereq.Python(tb), append([]string{"-"}, names...)...)
	command.Dir, command.Stdin = folder, strings.NewReader(script)
	if output, err := command.CombinedOutput(); err != nil {
		tb.Fatalf("record.py: %v\n%s", err, output)
	}
}
