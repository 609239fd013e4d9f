package jdk

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestADamagedCacheIsRebuilt(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for name, damage := range map[string]func(dir string) error{
		"changed": func(dir string) error { return os.WriteFile(filepath.Join(dir, "source"), []byte("test"), 0o600) },
		"lost":    func(dir string) error { return os.Remove(filepath.Join(dir, "source")) },
		"no sum":  func(dir string) error { return os.Remove(filepath.Join(dir, sumFile)) },
		"a file":  func(dir string) error { return errors.Join(os.RemoveAll(dir), os.WriteFile(dir, nil, 0o600)) },
	} {
		key, builds := t.TempDir(), 0
		open := func() string {
			dir, err := Cached(key, map[string]string{"source": "text"}, func(string) error { builds++; return nil })
			if err != nil {
				t.Fatal(err)
			}
			return dir
		}
		if err := damage(open()); err != nil {
			t.Fatal(err)
		}
		if text, _ := os.ReadFile(filepath.Join(open(), "source")); string(text) != "text" || builds != 2 {
			t.Errorf("%s: the cache has %q after %d builds", name, text, builds)
		}
	}
}

func TestBuildersMayRace(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const builders = 4
	key, sources := t.TempDir(), map[string]string{"source": "text"}
	var building, all sync.WaitGroup
	building.Add(builders)
	for range builders {
		all.Go(func() {
			dir, err := Cached(key, sources, func(dir string) error {
				building.Done()
				building.Wait()
				return os.Rename(filepath.Join(dir, "source"), filepath.Join(dir, "built"))
			})
			if text, _ := os.ReadFile(filepath.Join(dir, "built")); err != nil || string(text) != "text" {
				t.Errorf("got %q, %v", text, err)
			}
		})
	}
	all.Wait()
	if _, err := Cached(key, sources, func(string) error { return errors.New("built again") }); err != nil {
		t.Error(err)
	}
}
