"""The card's sizes and clock, as the host API gives them."""

import komorebi as km

COLUMNS, ROWS = km.Session.grid
CORES = COLUMNS * ROWS
DRAM_BANKS = km.Session.dram_banks
CYCLES_PER_MICROSECOND = km.session.aiclk_mhz()
CLUSTER_CORES = 4
X280_CORES = 4 * CLUSTER_CORES  # with the dispatcher's cluster
