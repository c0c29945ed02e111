package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"deskmate/agent"
	"deskmate/agent/tools"
	"deskmate/internal/config"
	"deskmate/knowledge/people"
)

const defaultConfig = "deskmate.yaml"

// settings is the configuration file. docs/configuration.md describes it.
type settings struct {
	Data        string                 `yaml:"data"`
	TimeZone    string                 `yaml:"time_zone"`
	People      people.Options         `yaml:"people"`
	Collections []collectionSettings   `yaml:"collections"`
	LapseAfter  time.Duration          `yaml:"sources_lapse_after"`
	Synonyms    map[string]config.List `yaml:"synonyms"`
	Models      modelSettings          `yaml:"models"`
	Answers     agent.Config           `yaml:"answers"`
	Tools       tools.Config           `yaml:"tools"`
	Cluster     clusterSettings        `yaml:"cluster"`
	OTLP        string                 `yaml:"otlp_endpoint"`

	platformSettings `yaml:",inline"`

	file string // that they came from, if any
	docs string // the folder given by --docs, if any
}

// flags say where a command finds its documents, its state and its settings.
type flags struct {
	docs, data, config, fitted string
	verbose, noModels          bool
	roles                      roles // of a server
}

func (f *flags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.docs, "docs", "", "use this `folder` of documents, and the people.yaml in it")
	cmd.Flags().StringVar(&f.data, "data", "", "the `folder` that holds all state (default: the configuration's, or for --docs one in your cache)")
	cmd.Flags().StringVar(&f.config, "config", "", "the configuration `file` (default: $DESKMATE_CONFIG, or "+defaultConfig+")")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "log more")
}

// settings reads the configuration, and lays the flags over it. Its paths
// are then absolute: those in the file are taken from the file's own folder.
func (f *flags) settings() (*settings, error) {
	s := &settings{file: cmp.Or(f.config, os.Getenv("DESKMATE_CONFIG"))}
	if s.file == "" && f.docs == "" {
		if _, err := os.Stat(defaultConfig); err != nil {
			return nil, usageError{errors.New("no documents: give a folder with --docs, or write " + defaultConfig + " with 'deskmate init'")}
		}
		s.file = defaultConfig
	}
	if s.file != "" {
		if err := s.load(); err != nil {
			return nil, err
		}
	}
	if f.docs != "" {
		if err := s.useFolder(absolute(".", f.docs)); err != nil {
			return nil, err
		}
	}
	s.Models.Fitted = cmp.Or(f.fitted, s.Models.Fitted)
	if f.noModels {
		s.Models = modelSettings{Embedder: encoderSettings{Off: true}, Reranker: encoderSettings{Off: true}}
	}
	s.Data = cmp.Or(absolute(".", f.data), s.Data, absolute(filepath.Dir(s.file), "deskmate-data"))
	return s, nil
}

func (s *settings) load() error {
	if err := config.Load(s.file, s); err != nil {
		return err
	}
	paths := []*string{&s.Data, &s.People.File, &s.Models.Dir, &s.Models.Fitted, &s.Models.Runtime, &s.Models.Embedder.Folder, &s.Models.Reranker.Folder}
	for i := range s.Collections {
		paths = append(paths, &s.Collections[i].Folder)
	}
	dir := filepath.Dir(s.file)
	for _, path := range paths {
		*path = absolute(dir, *path)
	}
	_, zoneErr := s.location()
	err := errors.Join(within("time_zone", zoneErr), within("people", s.People.Validate()), within("models", s.Models.validate()),
		within("answers", s.Answers.Validate()), within("tools", s.Tools.Validate()), within("cluster", s.Cluster.validate()), s.validate())
	return within(s.file, err)
}

// useFolder makes dir the only collection.
func (s *settings) useFolder(dir string) error {
	if info, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist", dir)
	} else if err != nil {
		return err
	} else if !info.IsDir() {
		return fmt.Errorf("%s is a file; --docs takes the folder that holds it", dir)
	}
	if len(s.Collections) > 0 {
		s.Cluster = clusterSettings{} // a trial on some folder must not land among the company's documents
	}
	s.docs, s.Collections = dir, nil
	for _, name := range []string{"people.yaml", "people.yml"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			s.People.File = cmp.Or(s.People.File, filepath.Join(dir, name))
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		sum := sha256.Sum256([]byte(dir))
		s.Data = cmp.Or(s.Data, filepath.Join(cache, "deskmate", "folders", fmt.Sprintf("%s-%x", filepath.Base(dir), sum[:4])))
	}
	return nil
}

func (s *settings) location() (*time.Location, error) {
	return time.LoadLocation(cmp.Or(s.TimeZone, "Local"))
}

// absolute takes path from dir, or from the home folder if it starts with "~/". "" stays "".
func absolute(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		dir, _ = os.UserHomeDir()
		path = rest
	}
	if path != "" && !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, path))
	}
	return path
}

// within says which part of the configuration err is about.
func within(part string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", part, err)
}
