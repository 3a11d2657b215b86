// A log that only tt-metal's watcher keeps. Without the watcher, the value is not even worked out.
#pragma once

#define WATCHER_RING_BUFFER_INIT()
#define WATCHER_RING_BUFFER_PUSH(value)
