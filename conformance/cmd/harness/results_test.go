package main

import "testing"

const verboseOutput = `=== RUN   TestSuite/tls
--- FAIL: TestSuite (9.00s)
    --- PASS: TestSuite/visibility (1.00s)
        --- PASS: TestSuite/visibility/short (1.00s)
    --- PASS: TestSuite/visibility/split (1.00s)
    --- FAIL: TestSuite/tls (1.00s)
        --- FAIL: TestSuite/tls/verify (1.00s)
    --- SKIP: TestSuite/retry (0.00s)
FAIL
`

func TestResultsCountTestsAndNotTheirSubtests(t *testing.T) {
	const want = "Skipped: retry\nFailed: tls\n2 passed, 1 failed and 1 skipped"
	if got := parseResults(verboseOutput).String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAChosenTestMustRun(t *testing.T) {
	for test, ran := range map[string]bool{"visibility/split": true, "tls": true, "retry": false, "misspelt": false} {
		if err := parseResults(verboseOutput).requireRan([]string{test}); (err == nil) != ran {
			t.Errorf("%s: got the error %v", test, err)
		}
	}
}
