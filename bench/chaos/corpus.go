package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const rooms = 200

// A fact is one short document about a made-up meeting room, and a question that only it answers.
type fact struct{ title, sentence, question string }

// room returns the fact with that number. Every other one is in Chinese.
func room(n int) fact {
	syllables := []string{"ba", "ko", "mi", "ru", "ze", "to"}
	name := "Al" + syllables[n%6] + syllables[n/6%6] + syllables[n/36%6] + "n"
	if n%2 == 1 {
		return fact{name + " 会议室须知", fmt.Sprintf("%s 会议室可容纳 %d 人", name, 100+n), name + " 会议室可容纳多少人？"}
	}
	return fact{name + " room guide", fmt.Sprintf("The %s room seats %d people", name, 100+n), "How many people does the " + name + " room seat?"}
}

// writeRooms makes the documents public, so that every audience gets the same answer.
func writeRooms(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for n := range rooms {
		f, stop := room(n), []string{".", "。"}[n%2]
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("room-%d.md", n)), []byte("# "+f.title+"\n\n"+f.sentence+stop+"\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}
