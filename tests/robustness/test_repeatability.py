from support import children

SCRIPT = """
    import hashlib, random, zipfile
    from support import pipeline, random_calls
    from support.bench import Bench
    from support.threads import ThreadBench

    def show(trace):
        trace.save("saved.trace")
        with zipfile.ZipFile("saved.trace") as archive:
            content = b"".join(map(archive.read, archive.namelist()))
        print("events", len(trace.events), hashlib.sha256(content).hexdigest())

    def random_kernels():
        bench = Bench(pathlib.Path())
        kernels = dict.fromkeys(("reader", "writer", "compute"), random_calls.KERNEL)
        program = bench.program(**kernels, buffers=random_calls.BUFFERS)
        where = 1_572_864 - bench.session.l1()[1], bench.source.address
        for seed in range(10):
            rng = random.Random(seed)
            words = lambda core: [random_calls.arguments(rng, kernel, *where) for kernel in kernels]
            try:
                show(bench.session.launch(program, 2, words, checks="warn", seed=seed).trace())
            except km.KernelFailed as error:
                show(error.trace)

    def thread():
        x280 = ThreadBench(pathlib.Path())
        x280.words("RESULT(RUN(1), RUN(2));")
        show(x280.run.trace())

    for _ in range(2):
        show(pipeline.traced(6, doubles=True, group=(0, 24), commands=3))
        show(pipeline.failure(never_pops=True).trace)
        random_kernels()
        thread()
"""


def test_the_same_program_gives_the_same_trace(tmp_path):
    outputs = []
    for hashing in ("1", "2"):
        (tmp_path / hashing).mkdir()
        child = children.start(SCRIPT, tmp_path / hashing, PYTHONHASHSEED=hashing)
        lines = children.output_of(child).splitlines()
        outputs.append([line for line in lines if line.startswith("events")])
    first, second = outputs
    assert first == second
    assert first[:13] == first[13:]
    assert len(set(first)) == 13
