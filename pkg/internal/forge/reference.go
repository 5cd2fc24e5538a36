package forge

import "strconv"

// Reference returns what the forge turns into a link to a request, in a description.
func (p Place) Reference(number int) string {
	if p.Kind == GitLab {
		return "!" + strconv.Itoa(number)
	}
	return "#" + strconv.Itoa(number)
}
