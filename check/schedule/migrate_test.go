package schedule_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/threadlife/check/schedule"
	"example.com/threadlife/spec"
)

// Release 3d6e718 wrote these files, and the model has gained and lost steps since.
func TestReleasedSchedulesAreFittedOrRuledOut(t *testing.T) {
	files, _ := filepath.Glob("testdata/3d6e718/*.schedule")
	if len(files) == 0 {
		t.Fatal("there are no schedules")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		s, err := schedule.Read(file, strings.NewReader(string(text)))
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(file, "ruled-out") {
			if verdict, finding := s.Judge(&schedule.Replay{}); s.Migrated || verdict != spec.Incomplete || !strings.Contains(finding, "rules this run out") {
				t.Errorf("%s: %s, %s", file, verdict, finding)
			}
			continue
		}
		if _, _, err := s.Follow(); err != nil || !s.Migrated {
			t.Errorf("%s was not fitted: %v", file, err)
		}
		if again, err := schedule.Read(file, strings.NewReader(written(s))); err != nil || again.Migrated {
			t.Errorf("%s does not fit once it is saved again: %v", file, err)
		}
	}
}
