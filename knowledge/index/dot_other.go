//go:build !amd64

package index

func dot(packed []byte, vector []float32) float32 { return plainDot(packed, vector) }
