package pi

// mostPathBytes is as on Linux. Here no socket can be reached from outside the program.
const mostPathBytes = 107
