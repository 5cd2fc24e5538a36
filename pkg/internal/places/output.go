package places

import "path"

// OutputFile returns where the output of a command is kept that has run for a mission.
func OutputFile(missionID, name string) string { return path.Join(Output, missionID, name+".log") }
