// The same as shim.c, in Go.
package main

import (
	"os"
	"strings"
	"syscall"
)

func main() {
	for _, directory := range strings.Split(os.Getenv("PATH"), ":")[1:] {
		if path := directory + "/git"; syscall.Access(path, 1) == nil {
			syscall.Exec(path, os.Args, os.Environ())
		}
	}
	os.Exit(127)
}
