"""From the typed form to C++, for a Tensix core or a GPU."""
