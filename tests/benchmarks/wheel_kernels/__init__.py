"""How many of the kernels in ttnn's wheel compile here. The book has the method."""
