def build(graph):
    low, high, wanted = graph.bindings("low", "high", "wanted")
    middle, found, too_few, enough, gap = graph.registers(5)
    below_low, below_middle = graph.registers(2)  # how many primes there are below each

    halve = graph.cpu()
    halve.add(middle, low, high)
    halve.shr(middle, middle, 1)

    count = graph.command(1, group=(0, 1), args=[low, middle], result=found, after=[halve])

    test = graph.cpu(after=[count])
    test.add(below_middle, below_low, found)
    test.lt(too_few, below_middle, wanted)
    test.ge(enough, below_middle, wanted)

    go_up = graph.cpu(after=[test], skip_if_zero=too_few)
    go_up.mov(low, middle)
    go_up.mov(below_low, below_middle)
    go_down = graph.cpu(after=[test], skip_if_zero=enough)
    go_down.mov(high, middle)

    decide = graph.cpu(after=[go_up, go_down])
    decide.sub(gap, high, low)
    decide.lt(graph.again, graph.const(1), gap)
