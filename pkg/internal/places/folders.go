package places

// FolderNames, in git's common directory, has an empty file for each name that
// this clone has given to a mission's folder.
const FolderNames = State + "/folder-names"
