// The `komorebi._card` module.
#include <nanobind/nanobind.h>

void bind_chip(nanobind::module_& module);
void bind_deeds(nanobind::module_& module);
void bind_debug(nanobind::module_& module);
void bind_layout(nanobind::module_& module);
void bind_machine(nanobind::module_& module);
void bind_profile(nanobind::module_& module);
void bind_replay(nanobind::module_& module);
void bind_x280(nanobind::module_& module);

NB_MODULE(_card, module) {
    // A notebook ends with its session still open, which is no leak.
    nanobind::set_leak_warnings(false);
    module.doc() = "The virtual card.";
    bind_chip(module);
    bind_layout(module);
    bind_machine(module);
    bind_replay(module);
    bind_profile(module);
    bind_deeds(module);
    bind_x280(module);
    bind_debug(module);
}
