// The same as shim.c, in Go.
package main

import (
	"os"
	"strings"
	"syscall"
)

func main() {
	name := os.Args[0][strings.LastIndex(os.Args[0], "/")+1:]
	for _, directory := range strings.Split(os.Getenv("PATH"), ":")[1:] {
		if path := directory + "/" + name; syscall.Access(path, 1) == nil {
			syscall.Exec(path, os.Args, os.Environ())
		}
	}
	os.Exit(127)
}
