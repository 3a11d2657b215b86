import komorebi as km
from komorebi.course import cells


def gate(session, gates, values, target, cores):
    """Launch the kernels below on `cores` cores, each with its share of the tiles."""
    program = km.Program(
        "gate",
        kernels=cells,
        buffers=[
            km.Buffer(index=0, format="bfloat16", page_bytes=gates.page_bytes, pages=2),
            km.Buffer(index=1, format="bfloat16", page_bytes=values.page_bytes, pages=2),
            km.Buffer(index=16, format="bfloat16", page_bytes=target.page_bytes, pages=2),
        ],
        compile_args={"reader": gates.accessor_args(), "writer": target.accessor_args()},
    )

    def arguments(core):
        first = core * target.pages // cores
        end = (core + 1) * target.pages // cores
        return {
            "reader": [gates.address, values.address, first, end],
            "compute": [end - first],
            "writer": [target.address, first, end],
        }

    session.launch(program, cores=cores, args=arguments)
