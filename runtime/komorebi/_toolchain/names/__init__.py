"""The names that a host gives a kernel: `args::tiles`, `dfb::in` and their like."""
