def positions(grid, slice_ids):
    gx, gy, _gz = grid
    return [(x, slice_id % gy, slice_id // gy) for slice_id in slice_ids for x in range(gx)]
