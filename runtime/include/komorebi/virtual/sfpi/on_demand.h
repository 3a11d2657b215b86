// On a card, the compute headers bring all this to math and pack. Here a kernel gets it only if it
// fails to build for want of one of its names.
#pragma once

#if defined(TRISC_MATH) || defined(TRISC_PACK)
#include "komorebi/virtual/sfpi/calls.h"
#include "komorebi/virtual/sfpi/functions.h"

using namespace sfpi;
#endif
