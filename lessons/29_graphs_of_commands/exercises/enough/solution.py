def build(graph):
    total, end, wanted = graph.bindings("total", "end", "wanted")
    begin, found = graph.registers(2)

    move = graph.cpu()
    move.mov(begin, end)
    move.addi(end, end, 100)

    count = graph.command(1, group=(0, 1), args=[begin, end], result=found, after=[move])

    decide = graph.cpu(after=[count])
    decide.add(total, total, found)
    decide.lt(graph.again, total, wanted)
