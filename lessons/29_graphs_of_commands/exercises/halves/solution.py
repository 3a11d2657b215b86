def build(graph):
    total, middle, end = graph.bindings("total", "middle", "end")
    low, high = graph.registers(2)
    first = graph.command(1, group=(0, 1), args=[0, middle], result=low)
    second = graph.command(1, group=(1, 1), args=[middle, end], result=high)
    finish = graph.cpu(after=[first, second])
    finish.add(total, low, high)
