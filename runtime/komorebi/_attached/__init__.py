"""An attached Tenstorrent card as a back end."""
