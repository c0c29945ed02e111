package rig

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// PeakMB returns the most memory that a process has had, on Linux; elsewhere 0.
func PeakMB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kB int
	_, _ = fmt.Sscan(rest, &kB)
	return kB / 1024
}

// Percentile sorts times, and returns the one that p in a hundred do not exceed.
func Percentile(times []time.Duration, p int) time.Duration {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[(len(times)*p+99)/100-1].Round(100 * time.Microsecond)
}

// Await reports whether done came true within limit. It looks often at first, so that it can time short work.
func Await(limit time.Duration, done func() bool) bool {
	for began := time.Now(); !done(); time.Sleep(min(time.Millisecond+time.Since(began)/50, 100*time.Millisecond)) {
		if time.Since(began) > limit {
			return false
		}
	}
	return true
}
