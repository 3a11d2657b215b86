"""From kernel sources to RISC-V code."""
