"""The exercises, and judging an answer to one."""
