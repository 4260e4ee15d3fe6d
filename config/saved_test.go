package config

import "testing"

func TestFailureFolderRefusesAnUnexpandedTilde(t *testing.T) {
	if c, err := Load(Layers{Sets: []string{"failure_folder=~/failures"}}); err == nil {
		t.Errorf("the folder is %q", c.FailureFolder)
	}
}
