package places

// Folders in git's common directory.
const (
	// PendingLogs has the log of each task that is landing.
	PendingLogs = State + "/pending-logs"
	// Starting has a file for each task command that has not finished, with the name that it chose.
	Starting = State + "/starting"
)

// UsedMission, in a checkout's own git directory, names the mission that git kitty use has chosen there.
const UsedMission = "kitty-use.json"
