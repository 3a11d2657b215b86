// The calls that run a vector function of a kernel's own.
#pragma once

#include "komorebi/virtual/sfpi/calls.h"
