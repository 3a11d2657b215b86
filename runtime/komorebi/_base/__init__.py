"""What every layer above may use: chip facts, number formats and checks on arguments."""
