"""`make mutants`: small changes to each solution, which its check should notice."""
