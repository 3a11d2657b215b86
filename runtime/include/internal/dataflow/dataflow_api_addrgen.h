// The address generators, which every reader and writer here already has.
#pragma once

#include "api/dataflow/dataflow_api.h"
