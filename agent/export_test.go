package agent

const Closest = closest

var Listed = listed
