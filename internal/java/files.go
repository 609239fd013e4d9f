package java

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Extension ends the name of a Java file.
const Extension = ".java"

// IsFile reports whether a path names a Java file.
func IsFile(path string) bool { return strings.EqualFold(filepath.Ext(path), Extension) }

// IsFolder reports whether a path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Files lists the Java files in a folder and below it, apart from hidden ones. Any other path stands for itself.
func Files(path string) (files []string, err error) {
	if !IsFolder(path) {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := err == nil && name != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && !hidden && !entry.IsDir() && IsFile(name):
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s has no %s file", path, Extension)
	}
	return files, err
}
