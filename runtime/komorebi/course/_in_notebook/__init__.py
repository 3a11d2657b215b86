"""What runs in a lesson's notebook: the cell magics and what they show."""
