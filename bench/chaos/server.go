package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	"deskmate/adapters/adaptertest"
	"deskmate/adapters/adaptertest/chat"
)

// configuration turns the models off, to keep the server light, and leaves the rest as it comes.
const configuration = `listen: %s
models: {embedder: {off: true}, reranker: {off: true}}
collections:
  - {name: rooms, folder: rooms, owner: facilities, readers: [everyone], clearance: public}
`

// A server is `deskmate serve` in a folder of its own, which holds its log.
type server struct {
	binary, dir, address string
	process              *exec.Cmd
}

// newServer writes the documents and the configuration, and syncs.
func newServer(binary, dir string, drivers []*adaptertest.Driver) (*server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{binary: binary, dir: dir, address: listener.Addr().String()}
	yaml := fmt.Sprintf(configuration, s.address)
	for _, d := range drivers {
		if yaml += d.Section + ": " + d.Config + "\n"; d.Webhook {
			d.SetWebhook("http://" + s.address)
		}
	}
	err = errors.Join(listener.Close(), writeRooms(filepath.Join(dir, "rooms")), os.WriteFile(filepath.Join(dir, "deskmate.yaml"), []byte(yaml), 0o600))
	if err == nil {
		err = s.run("sync")
	}
	if err == nil {
		err = s.process.Wait()
	}
	return s, err
}

func (s *server) run(command string) error {
	log, err := os.OpenFile(filepath.Join(s.dir, "log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	s.process = exec.Command(s.binary, command, "--config", filepath.Join(s.dir, "deskmate.yaml"))
	s.process.Stdout, s.process.Stderr = log, log
	return s.process.Start()
}

// start returns once the server is ready.
func (s *server) start() error {
	if err := s.run("serve"); err != nil {
		return err
	}
	ready, _ := http.NewRequest(http.MethodGet, "http://"+s.address+"/readyz", nil)
	if !chat.Await(func() bool { _, err := chat.Do(ready); return err == nil }) {
		s.kill()
		return errors.New("the server did not become ready")
	}
	return nil
}

// kill sends SIGKILL.
func (s *server) kill() {
	if s.process.Process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
	}
}
