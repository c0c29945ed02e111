package local

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// loaded is the library in use. A process can hold only one.
var loaded struct {
	sync.Mutex
	path string
}

// loadLibrary starts ONNX Runtime and returns where it came from. A library that
// the operator named is never replaced by another.
func loadLibrary(configured string) (string, error) {
	candidates := libraryPaths()
	if configured = cmp.Or(configured, os.Getenv("DESKMATE_ONNXRUNTIME")); configured != "" {
		if _, err := os.Stat(configured); err != nil {
			return "", fmt.Errorf("ONNX Runtime: %w; correct the configured path or DESKMATE_ONNXRUNTIME", err)
		}
		path, _ := filepath.Abs(configured)
		candidates = []string{path}
	}
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.path != "" {
		return loaded.path, nil
	}
	// The library reads this as it starts, before its API can be called.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return "", err
	}
	var unusable []string
	for _, path := range candidates {
		ort.SetSharedLibraryPath(path)
		err := ort.InitializeEnvironment(ort.WithLogLevelError())
		if err == nil {
			loaded.path = path
			return path, ort.DisableTelemetry()
		}
		if _, missing := os.Stat(path); missing == nil {
			unusable = append(unusable, fmt.Sprintf("%s: %v", path, err))
		}
	}
	const fix = "run `make runtime`, or set DESKMATE_ONNXRUNTIME to the library of ONNX Runtime 1.32 or later"
	if len(unusable) > 0 {
		return "", fmt.Errorf("ONNX Runtime could not be loaded (%s): %s", strings.Join(unusable, "; "), fix)
	}
	return "", fmt.Errorf("ONNX Runtime was not found: %s", fix)
}

// libraryPaths lists where to look, in order. A bare name is left to the system's loader.
func libraryPaths() []string {
	name, system := "libonnxruntime.so", "libonnxruntime.so.1"
	if runtime.GOOS == "darwin" {
		name, system = "libonnxruntime.dylib", "/opt/homebrew/lib/libonnxruntime.dylib"
	}
	var paths []string
	if dir := programDir(); dir != "" {
		paths = append(paths, filepath.Join(dir, name), filepath.Join(dir, "..", "lib", name))
	}
	if cache, err := os.UserCacheDir(); err == nil {
		paths = append(paths, filepath.Join(cache, "deskmate", "runtime", name))
	}
	return append(paths, system, name)
}

// programDir returns the executable's folder, after following links; "" if it is not known.
func programDir() string {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(self)
}
