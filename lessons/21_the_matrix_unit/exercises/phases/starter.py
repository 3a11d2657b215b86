def settings(left_bits, right_bits):
    # TODO: exact products, in as few phases as will do.
    return {"math_fidelity": "HiFi4"}
