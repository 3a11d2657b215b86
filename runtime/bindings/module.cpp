// The `komorebi._card` module.
#include <nanobind/nanobind.h>

NB_MODULE(_card, module) { module.doc() = "The virtual card."; }
