package check

import "fmt"

// Percent accepts a share of 100.
func Percent(percent float64) error {
	if percent >= 0 && percent <= 100 {
		return nil
	}
	return fmt.Errorf("%v is not a percentage; use 0 to 100", percent)
}

// Status accepts the status of a final HTTP response.
func Status[N int | int32 | uint32](status N) error {
	if status < 200 || status > 599 {
		return fmt.Errorf("%d is not the status of a response; use 200 to 599", status)
	}
	return nil
}
