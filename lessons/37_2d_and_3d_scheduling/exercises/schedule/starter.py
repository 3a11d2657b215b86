def positions(grid, slice_ids):
    gx, gy, _gz = grid
    # TODO: make this work when the grid has more than one plane.
    return [(x, slice_id % gy, 0) for slice_id in slice_ids for x in range(gx)]
