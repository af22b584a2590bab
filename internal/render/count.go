package render

import "fmt"

// Counted returns a number with the form of a noun that fits it.
func Counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", several)
}
