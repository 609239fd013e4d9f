package main

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"example.com/threadlife/internal/web"
)

func learnCommand(a *app) *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:     "learn",
		Short:   "Be the scheduler: open the lessons in a browser",
		Example: "  threadlife learn\n  threadlife learn --out lessons.html",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			open := !c.Flags().Changed("out")
			if open {
				if out, err = learnPath(); err != nil {
					return fmt.Errorf("%w; name a file with --out", err)
				}
			}
			if err := a.write(output{out, aPage}, web.Learn); err != nil {
				return err
			}
			// The page itself may be on its way to standard output.
			fmt.Fprintln(a.errOut, "Wrote", out)
			if open && browser.OpenURL(fileURL(out)) != nil {
				fmt.Fprintln(a.errOut, "No browser would start. Open that file in one.")
			}
			return nil
		},
	}
	c.Flags().StringVar(&out, "out", "", "write the page to `FILE`, and do not open it")
	return c
}

// fileURL escapes an absolute path, in which a browser would take # or % for something else.
func fileURL(file string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(file))}).String()
}

// learnPath is the same every time, because a browser keeps progress by the page's path.
func learnPath() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "threadlife")
	return filepath.Join(dir, "learn.html"), os.MkdirAll(dir, 0o750)
}
