// LocalCBInterface, which every kernel here already has.
#pragma once

#include "komorebi/virtual/kernel_common.h"
