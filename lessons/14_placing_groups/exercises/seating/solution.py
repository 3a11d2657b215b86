def place(counts):
    """The first core of each group."""
    taken = [0] * 20  # the chip has 20 benches of 6 cores, and bench b starts at core 6 * b
    firsts = [0] * len(counts)
    for job in sorted(range(len(counts)), key=lambda job: -counts[job]):
        bench = next(b for b in range(20) if taken[b] + counts[job] <= 6)
        firsts[job] = 6 * bench + taken[bench]
        taken[bench] += counts[job]
    return firsts
