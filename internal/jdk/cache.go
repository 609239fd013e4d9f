package jdk

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// sumFile holds the checksum of all the other files in a folder of the cache.
const sumFile = "sha256"

// Cached returns the folder of the cache that is built from the sources. It builds it if it is
// missing or damaged. A folder appears whole, by a rename, so builders may race.
func Cached(key string, sources map[string]string, build func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err == nil {
		cache = filepath.Join(cache, "threadlife", "jvm")
		err = os.MkdirAll(cache, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("no cache folder for the Java classes; XDG_CACHE_HOME can name one: %w", err)
	}
	dir := filepath.Join(cache, fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q", key, sources))))
	if isWhole(dir) {
		return dir, nil
	}
	draft, err := os.MkdirTemp(cache, "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft) //nolint:errcheck // a draft left behind is never used
	if err := WriteAll(draft, sources); err != nil {
		return "", err
	}
	if err := build(draft); err != nil {
		return "", err
	}
	return dir, publish(draft, dir)
}

// WriteAll writes some files in a folder.
func WriteAll(dir string, files map[string]string) error {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// publish moves a draft into place, unless another builder has been quicker.
func publish(draft, dir string) error {
	if err := os.WriteFile(filepath.Join(draft, sumFile), []byte(checksum(draft)), 0o600); err != nil {
		return err
	}
	if os.Rename(draft, dir) == nil || isWhole(dir) {
		return nil
	}
	if err := errors.Join(os.RemoveAll(dir), os.Rename(draft, dir)); err != nil && !isWhole(dir) {
		return fmt.Errorf("cannot replace a damaged folder of the cache: %w", err)
	}
	return nil
}

func isWhole(dir string) bool {
	sum, err := os.ReadFile(filepath.Join(dir, sumFile))
	return err == nil && string(sum) == checksum(dir)
}

// checksum takes what it cannot read to be empty, which changes the sum.
func checksum(dir string) string {
	sum := sha256.New()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != sumFile {
			data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			fmt.Fprintf(sum, "%q %x\n", entry.Name(), sha256.Sum256(data))
		}
	}
	return fmt.Sprintf("%x\n", sum.Sum(nil))
}
