// Kernels include this without using it. One that does use SFPI gets it on demand.
#pragma once

#if defined(TRISC_UNPACK)
namespace ckernel::sfpu {
// Kernels call this on all three CPUs. It resets the lanes' settings, which no call here changes.
inline void _init_sfpu_config_reg() {}
}  // namespace ckernel::sfpu
#endif
