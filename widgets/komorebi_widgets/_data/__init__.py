"""Working out what each view draws."""
