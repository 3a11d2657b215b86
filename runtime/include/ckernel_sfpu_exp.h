// What the virtual card has of this header is among the functions that SFPI code builds on.
#pragma once

#include "komorebi/virtual/sfpi/on_demand.h"
