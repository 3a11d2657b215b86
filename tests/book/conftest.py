# These read what `make book` wrote, so `make test-book` runs them, by naming the folder.
collect_ignore = ["built"]
