package main

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/xdskit/xdskit/internal/render"
)

// paletteFor colours only on a terminal, and never against NO_COLOR.
func paletteFor(output io.Writer) render.Palette {
	file, isFile := output.(*os.File)
	return render.Palette{On: isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}
