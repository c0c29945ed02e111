package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"deskmate/internal/models"
)

// hubClient gives up on a host that is blocked within seconds, but lets a download take its time.
var hubClient = &http.Client{Transport: &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
	TLSHandshakeTimeout: 5 * time.Second,
	DisableKeepAlives:   true,
}}

// hubPatience is how long the hub may be silent. The variable is the one that Hugging Face's own tools read.
func hubPatience() time.Duration {
	if patience, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s"); err == nil && patience > 0 {
		return patience
	}
	return 15 * time.Second
}

// download copies the model's published files into dir.
func (rt *Runtime) download(ctx context.Context, spec Spec, dir string) error {
	for _, file := range []string{configFile, tokenizerFile, weightsFile} {
		if err := rt.fetch(ctx, spec, file, dir); err != nil {
			return fmt.Errorf("download %s: %w; set HF_ENDPOINT to a mirror that this machine reaches, or give the model a folder that holds its files", file, err)
		}
	}
	return nil
}

func (rt *Runtime) fetch(ctx context.Context, spec Spec, file, dir string) error {
	ctx, watch := models.WatchStall(ctx, hubPatience())
	defer watch.Stop()
	address := strings.TrimRight(rt.opts.Hub, "/") + "/" + path.Join(spec.Name, "resolve", url.PathEscape(spec.Revision), file)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("the hub's address is not a URL")
	}
	response, err := hubClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	out, err := os.Create(filepath.Join(dir, file))
	if err != nil {
		return err
	}
	to := io.MultiWriter(out, watch)
	if file == weightsFile && rt.opts.Progress != nil {
		bar := progressBar(rt.opts.Progress, "Downloading "+path.Base(spec.Name), response.ContentLength)
		defer fmt.Fprintln(rt.opts.Progress)
		to = io.MultiWriter(to, bar)
	}
	_, err = io.Copy(to, response.Body)
	return errors.Join(err, out.Close())
}

func progressBar(to io.Writer, label string, size int64) io.Writer {
	every := 10 * time.Second // a log keeps every redrawing
	if file, ok := to.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		every = 200 * time.Millisecond
	}
	return progressbar.NewOptions64(size, progressbar.OptionSetWriter(to), progressbar.OptionSetDescription(label),
		progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(15), progressbar.OptionThrottle(every),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetSpinnerChangeInterval(0))
}
