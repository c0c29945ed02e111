// Package wire holds what several adapters do alike: keep a socket up, bound and date
// a webhook, keep notes that outlive the process, and serve a caller who waits.
package wire

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"deskmate/bot"
)

// LookUp is how long an event may wait for an API call and still be acknowledged in time.
const LookUp = 1500 * time.Millisecond

// A Final error is one that connecting again would not cure, or would make worse.
type Final struct{ Cause error }

func (f Final) Error() string { return f.Cause.Error() }

// Reconnect calls session, which holds one connection and calls up once it is
// ready, again and again until ctx is done or it returns a Final. h hears of each change.
func Reconnect(ctx context.Context, h bot.Host, session func(up func()) error) error {
	const shortest, longest = 250 * time.Millisecond, 30 * time.Second
	for pause := shortest; ; pause = min(2*pause, longest) {
		began := time.Now()
		err := session(func() { _, _ = h.Handle(ctx, bot.Event{Kind: bot.Connected}) })
		if ctx.Err() != nil {
			return nil
		}
		if errors.As(err, new(Final)) {
			return err
		}
		_, _ = h.Handle(ctx, bot.Event{Kind: bot.Disconnected, Text: err.Error()})
		pause = max(shortest, pause-time.Since(began)) // a connection that lasted earns a quick retry
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil
		}
	}
}

// Body reads a webhook's body, which anyone may have sent, up to a size no event reaches.
func Body(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	return io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
}

// Fresh reports whether a webhook signed at that time may still be acted on. A
// replay inside the window is harmless, because the bot stores each event once.
func Fresh(signed, now time.Time) bool { return now.Sub(signed).Abs() <= 5*time.Minute }

// ErrCiphertext does not say what was wrong, which would help to guess the plaintext.
var ErrCiphertext = errors.New("cannot decrypt")

// Decrypt undoes AES-CBC with PKCS #7 padding to a multiple of pad bytes.
func Decrypt(key, iv, data []byte, pad int) ([]byte, error) {
	block, err := aes.NewCipher(key)
	if err != nil || len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return nil, ErrCiphertext
	}
	plain := make([]byte, len(data))
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(plain, data)
	n := int(plain[len(plain)-1])
	if n == 0 || n > pad || !bytes.HasSuffix(plain, bytes.Repeat([]byte{byte(n)}, n)) {
		return nil, ErrCiphertext
	}
	return plain[:len(plain)-n], nil
}

// BreakTags puts a zero-width space after each "<", so that s opens no mention or
// link in a kind of message that has tags but no way to escape them.
func BreakTags(s string) string { return strings.ReplaceAll(s, "<", "<\u200b") }

// Notes lets an adapter's sending side use the store of the Host that its
// receiving side was given. Until then it fails, and the bot tries again.
type Notes struct{ host atomic.Pointer[bot.Host] }

var errNotStarted = errors.New("the adapter has not been started")

// Use keeps the notes in h.
func (n *Notes) Use(h bot.Host) { n.host.Store(&h) }

// Put is Host.Put.
func (n *Notes) Put(ctx context.Context, key, value string, keep time.Duration) error {
	if h := n.host.Load(); h != nil {
		return (*h).Put(ctx, key, value, keep)
	}
	return errNotStarted
}

// Get is Host.Get.
func (n *Notes) Get(ctx context.Context, key string) (string, error) {
	if h := n.host.Load(); h != nil {
		return (*h).Get(ctx, key)
	}
	return "", errNotStarted
}
