def positions(grid, slice_ids):
    gx, gy, _gz = grid
    found = []
    for slice_id in slice_ids:
        y = slice_id % gy
        z = slice_id // gy
        for x in range(gx):
            found.append((x, y, z))
    return found
