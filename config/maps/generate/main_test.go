package main

import (
	"bytes"
	"image/png"
	"os"
	"reflect"
	"testing"
)

func TestCommittedMapIsTheLayout(t *testing.T) {
	file, err := os.Open("../warehouse.png")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	img, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	yaml, err := os.ReadFile("../warehouse.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(img, picture()) || !bytes.Equal(yaml, description()) {
		t.Error("the example map differs from its layout; run: go generate ./config")
	}
}

func TestCommittedWorldIsTheLayout(t *testing.T) {
	committed, err := os.ReadFile("../warehouse.world")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(committed, world()) {
		t.Error("the Gazebo world differs from its layout; run: go generate ./config")
	}
}
