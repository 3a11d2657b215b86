def best_block(height, width, registers):
    def reads(block):
        rows, columns = block
        return (height // rows) * (width // columns) * (rows + columns)

    blocks = [
        (rows, columns)
        for rows in range(1, registers + 1)
        for columns in range(1, registers // rows + 1)
        if height % rows == 0 and width % columns == 0
    ]
    return min(blocks, key=reads)
