package places

// Claims, in git's common directory, has a file for each work package that was
// claimed in this clone, with the id of that claim.
const Claims = State + "/claims"
