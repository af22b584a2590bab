package render

// Palette colours text for a terminal. The zero value leaves it as it is.
type Palette struct{ On bool }

func (p Palette) paint(code, text string) string {
	if !p.On || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold is for what a reader looks for first.
func (p Palette) Bold(text string) string { return p.paint("1", text) }

// Red is for what fails or goes.
func (p Palette) Red(text string) string { return p.paint("31", text) }

// Green is for what passes or comes.
func (p Palette) Green(text string) string { return p.paint("32", text) }

// Yellow is for what needs a look.
func (p Palette) Yellow(text string) string { return p.paint("33", text) }
