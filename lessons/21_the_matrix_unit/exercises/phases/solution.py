def settings(left_bits, right_bits):
    left_fits = left_bits <= 7
    right_fits = right_bits <= 5
    if left_fits and right_fits:
        fidelity = "LoFi"
    elif left_fits:
        fidelity = "HiFi2"
    elif right_fits:
        fidelity = "HiFi3"
    else:
        fidelity = "HiFi4"
    # A product has up to 16 bits, and a narrow dest register keeps 8.
    return {"math_fidelity": fidelity, "fp32_dest_acc_en": True}
