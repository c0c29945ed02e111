package index

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDotAgreesWithPlainArithmeticAtEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := range 400 {
		packed, vector := make([]byte, n), make([]float32, n)
		for i := range n {
			packed[i], vector[i] = byte(random.IntN(256)), random.Float32()-0.5
		}
		if got, want := dot(packed, vector), plainDot(packed, vector); math.Abs(float64(got-want)) > 0.01 {
			t.Errorf("%d dimensions: %v, want %v", n, got, want)
		}
	}
}
