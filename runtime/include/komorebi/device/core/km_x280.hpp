// Another name for the header below.
#pragma once

#include "komorebi/device/km_x280.hpp"
