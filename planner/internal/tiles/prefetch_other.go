//go:build !amd64 || purego

package tiles

func prefetch([]line, *estimate) {}
