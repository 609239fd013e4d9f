package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/threadlife/internal/web"
)

func playgroundCommand(a *app) *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:   "playground",
		Short: "Build a page on which to edit and check programs in a browser",
		Long: `playground writes one HTML file that has the checker in it, and needs no server and no network.
It compiles the checker to WebAssembly, so it needs Go and must be run in threadlife's checkout.`,
		Example: "  go run ./cmd/threadlife playground\n  go run ./cmd/threadlife playground --out site/index.html",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			page := output{out, aPage}
			if err := a.checkOutputs(page); err != nil {
				return err
			}
			checker, err := web.BuildChecker(c.Context())
			if err == nil {
				err = a.write(page, func(w io.Writer) error { return web.Playground(w, checker) })
			}
			if err == nil {
				fmt.Fprintf(a.errOut, "Wrote %s. Open it in a browser.\n", out)
			}
			return err
		},
	}
	c.Flags().StringVar(&out, "out", "playground.html", "write the page to `FILE`")
	return c
}
