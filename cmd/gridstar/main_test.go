package main

import (
	"encoding/json"
	"image"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gridstar": main}) }

var timings = regexp.MustCompile(`,"\w+_ms":[-+.e\d]+`)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS ARGUMENT... runs gridstar and requires that exit status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("gridstar", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
				if stderr := ts.ReadFile("stderr"); args[0] == "2" && (strings.Count(stderr, "\n") != 1 || ts.ReadFile("stdout") != "") {
					ts.Fatalf("bad input must give one line on stderr and no result")
				}
			},
			// savejson FILE requires JSON values on stdout, and saves them without their timings.
			"savejson": func(ts *testscript.TestScript, _ bool, args []string) {
				text := ts.ReadFile("stdout")
				for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
					ts.Check(decoder.Decode(new(json.RawMessage)))
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(timings.ReplaceAllString(text, "")), 0o600))
			},
			// picture FILE requires a whole image.
			"picture": func(ts *testscript.TestScript, _ bool, args []string) {
				_, _, err := image.Decode(strings.NewReader(ts.ReadFile(args[0])))
				ts.Check(err)
			},
		},
	})
}
