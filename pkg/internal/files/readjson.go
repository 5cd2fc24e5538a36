package files

import (
	"encoding/json"
	"os"
)

// ReadJSON reads what WriteJSON has written, and reports whether that is there. A damaged file counts as none.
func ReadJSON(path string, v any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, v) == nil
}
