"""The debugger: it replays a run, and walks through what one CPU did."""
