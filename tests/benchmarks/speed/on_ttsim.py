"""The peer: the same kernels, built by tt-metal and run on ttsim, with none of our code between."""

import os
import tempfile
import zlib

import jobs
import numpy as np

# Left to itself, tt-metal writes its logs into the current folder, which may be the repository.
os.environ.setdefault("TT_METAL_LOGS_PATH", f"{tempfile.gettempdir()}/tt-metal")

import ttnn

CORE = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(0, 0))])


def on_card(words):
    # ttnn.Tensor would round the words to float32 on the way.
    return ttnn.from_buffer(words.ravel().tolist(), list(words.shape), ttnn.uint32, device)


def kernel(path, config, words, layout=(), product=False):
    arguments = ttnn.RuntimeArgs()
    arguments[0][0] = words
    return ttnn.KernelDescriptor(
        kernel_source=path.read_text(),
        source_type=ttnn.KernelDescriptor.SourceType.SOURCE_CODE,
        core_ranges=CORE,
        compile_time_args=list(layout),
        defines=[("PRODUCT", str(int(product)))],
        runtime_args=arguments,
        config=config,
    )


def buffer(index):
    pages = ttnn.CBFormatDescriptor(index, ttnn.bfloat16, jobs.TILE_BYTES)
    return ttnn.CBDescriptor(
        total_size=2 * jobs.TILE_BYTES, core_ranges=CORE, format_descriptors=[pages]
    )


def launch(tensors, kernels, buffers=()):
    program = ttnn.ProgramDescriptor(kernels=kernels, semaphores=[], cbs=list(buffers))
    ttnn.generic_op(tensors, program)
    ttnn.synchronize_device(device)


class Pipeline:
    def __init__(self, tiles, depth):
        self.tensors = [on_card(jobs.pages(tiles, seed)) for seed in range(3)]
        self.words = [tiles, depth, *(tensor.buffer_address() for tensor in self.tensors)]
        self.layout = ttnn.TensorAccessorArgs(self.tensors[0]).get_compile_time_args()
        self.product = depth > 1

    def run(self, folder=jobs.KERNELS):
        compute = ttnn.ComputeConfigDescriptor()
        compute.math_fidelity = ttnn.MathFidelity.HiFi4
        configs = {
            "reader.cpp": ttnn.ReaderConfigDescriptor(),
            "compute.cpp": compute,
            "writer.cpp": ttnn.WriterConfigDescriptor(),
        }
        kernels = [
            kernel(folder / name, config, self.words, self.layout, self.product)
            for name, config in configs.items()
        ]
        launch(self.tensors, kernels, map(buffer, (0, 1, 16)))

    def checksum(self):
        return zlib.crc32(np.ascontiguousarray(self.tensors[2].cpu().to_numpy()))


def tiles(count, depth):
    pipeline = Pipeline(count, depth)
    return jobs.median_seconds(pipeline.run, 3), pipeline.checksum()


def edit(name):
    pipeline = Pipeline(4, 1)
    return jobs.edit_seconds(name, lambda folder: (pipeline.run(folder), pipeline.checksum()))


if __name__ == "__main__":
    device = ttnn.open_device(device_id=0)
    try:
        jobs.answer(globals())
    finally:
        ttnn.close_device(device)
