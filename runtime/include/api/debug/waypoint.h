// WAYPOINT tells tt-metal's watcher where a CPU is, and without the watcher is nothing. The virtual
// card's reports name each CPU's line in any case.
#pragma once

#define WAYPOINT(letters)
