package agent

const Closest = closest
