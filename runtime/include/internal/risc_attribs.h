// tt_l1_ptr and FORCE_INLINE, which every kernel here already has.
#pragma once

#include "komorebi/virtual/kernel_common.h"
