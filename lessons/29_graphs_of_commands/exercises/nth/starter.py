def build(graph):
    low, high, wanted = graph.bindings("low", "high", "wanted")
    # TODO: find the middle, count, move one end, and decide whether to go again.
