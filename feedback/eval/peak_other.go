//go:build !unix

package eval

import "os"

func peakMB(*os.ProcessState) float64 { return 0 }
