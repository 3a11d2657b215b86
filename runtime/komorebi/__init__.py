"""The Komorebi runtime: load kernels on a Tenstorrent card and send them commands."""
