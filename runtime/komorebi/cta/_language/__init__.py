"""From a kernel's text to its typed form."""
