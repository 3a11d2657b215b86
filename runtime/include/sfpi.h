// SFPI, the C++ in which one writes an operation for the vector unit.
#pragma once

#include "komorebi/virtual/sfpi/conversions.h"
#include "komorebi/virtual/sfpi/library.h"
#include "komorebi/virtual/sfpi/removed.h"
#include "komorebi/virtual/sfpi/tables.h"
