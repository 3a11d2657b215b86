def best_block(height, width, registers):
    # TODO: this one always fits, and reads the most.
    return 1, 1
