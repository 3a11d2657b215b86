def build(graph):
    total, end, wanted = graph.bindings("total", "end", "wanted")
    # TODO: move on by 100, count, add, and decide whether to go again.
