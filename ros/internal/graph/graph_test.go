package graph

import "testing"

func TestOnlyALoopbackHostBindsLoopback(t *testing.T) {
	for host, want := range map[string]string{
		"localhost": "127.0.0.1", "127.0.0.3": "127.0.0.3", "::1": "::1", "192.0.2.1": "", "robot": "", "127.example": "",
		"LocalHost.": "127.0.0.1", "localhost.localdomain": "127.0.0.1", "a.localhost": "127.0.0.1", "ip6-localhost": "::1", "localhost.example": "",
	} {
		if got := bindHost(host); got != want {
			t.Errorf("%s binds %q, want %q", host, got, want)
		}
	}
}

func TestWithinMatchesWholeParts(t *testing.T) {
	if !Within("/a/b", "/a") || !Within("/a", "/a") || !Within("/a", "/") || Within("/ab", "/a") || Within("/a", "/a/b") {
		t.Error("wrong answer")
	}
}
