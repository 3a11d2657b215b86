def build(graph):
    total, end, wanted = graph.bindings("total", "end", "wanted")
    begin, found = graph.registers(2)
    move = graph.cpu().mov(begin, end).addi(end, end, 100)
    count = graph.command(1, group=(0, 1), args=[begin, end], result=found, after=[move])
    graph.cpu(after=[count]).add(total, total, found).lt(graph.again, total, wanted)
