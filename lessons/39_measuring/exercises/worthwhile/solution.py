import numpy as np


def worthwhile(sizes, times):
    each, fixed = np.polyfit(sizes, times, 1)
    return float(9 * fixed / each)
