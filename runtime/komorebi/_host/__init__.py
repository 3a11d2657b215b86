"""Sessions, tensors and runs, on whichever back end was opened."""
