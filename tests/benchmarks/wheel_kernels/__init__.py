"""How many of the kernels in ttnn's wheel compile here. book/reference/calls.md has the method."""
