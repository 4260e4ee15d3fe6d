package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"gridstar/ros/replay"
)

type expectFlags struct {
	Expect             []string `placeholder:"FILE" sep:"none" help:"Compare with a bag: an earlier --out, or a recording of any planner's paths. For a split one, repeat it or quote a pattern."`
	ExpectTopic        string   `placeholder:"TOPIC" help:"The nav_msgs/Path topic in that bag. Default: gridstar's, Nav2's, or the only one."`
	DeviationTolerance float64  `default:"0.1" help:"Metres that the paths may lie apart."`
	LengthTolerance    float64  `default:"0.02" help:"The share by which a length may differ."`
	ClearanceTolerance float64  `default:"0.02" help:"Metres of clearance that may be lost."`
	StatusTolerance    float64  `default:"0" help:"Ignore a status that lasts fewer seconds, unless it is a goal's last."`
	JUnit              string   `name:"junit" placeholder:"FILE" help:"Write the comparison as JUnit XML."`
}

func (f *expectFlags) checkExpect(expected bagFiles) error {
	if len(expected) == 0 && (f.ExpectTopic != "" || f.JUnit != "") {
		return errors.New("--expect-topic and --junit belong to a comparison; give --expect FILE too")
	}
	const most = 1e6
	names := [...]string{"deviation", "length", "clearance", "status"}
	for i, v := range [...]float64{f.DeviationTolerance, f.LengthTolerance, f.ClearanceTolerance, f.StatusTolerance} {
		if !(v >= 0 && v <= most) {
			return fmt.Errorf("--%s-tolerance is %v; give 0 to %.0f", names[i], v, most)
		}
	}
	return nil
}

func (f *expectFlags) tolerances() replay.Tolerances {
	return replay.Tolerances{
		Deviation: f.DeviationTolerance, Length: f.LengthTolerance, Clearance: f.ClearanceTolerance,
		Status: time.Duration(f.StatusTolerance * float64(time.Second)),
	}
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (s *junitSuite) write(w io.Writer) error {
	text, err := xml.MarshalIndent(s, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// judge prints what differs, writes --junit, and returns a failure if any goal differs.
func (c *replayCommand) judge(run *replayRun, verdicts []replay.Verdict) error {
	out := os.Stdout
	if c.Format != textFormat { // stdout stays of one format
		out = os.Stderr
	}
	suite := &junitSuite{Name: "gridstar replay " + run.input.String(), Tests: len(verdicts)}
	for _, v := range verdicts {
		test := junitCase{Class: run.input.String(), Name: fmt.Sprintf("goal %d", v.Goal)}
		for _, difference := range v.Differences {
			fmt.Fprintf(out, "%s differs: %s\n", test.Name, difference)
		}
		if len(v.Differences) > 0 {
			test.Failure = &junitFailure{v.Differences[0], strings.Join(v.Differences, "\n")}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	if c.JUnit != "" {
		if err := writeFile(c.JUnit, suite.write); err != nil {
			return err
		}
	}
	if suite.Failures > 0 {
		return failure{fmt.Errorf("the replay differs from %q in %s for %d of %s", run.baseline.Topic, run.expected, suite.Failures, count(suite.Tests, "goal"))}
	}
	note("the replay agrees with %q in %s for %s", run.baseline.Topic, run.expected, count(suite.Tests, "goal"))
	return nil
}
