"""Following a number backwards, through what replays of the runs did."""
