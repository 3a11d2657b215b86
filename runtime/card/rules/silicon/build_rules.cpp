// What the toolchain finds in a kernel that has built. komorebi/_toolchain/suspicions.py checks.
#include "card/findings.hpp"

namespace km {
namespace {

constexpr const char* kBuildTopic = "Arguments, memory and control";

const Rule kRemovedCall{
    "Compute",
    {"removed-call", Severity::kWarning, 42, "tt-metal no longer has this",
     "A call or a header of an older tt-metal, such as `mm_init`, that ttnn 0.81.1 does not have.",
     "the kernel does not compile.",
     "use the replacement that is named above. The book's page \"Kernel calls\" lists them all.",
     kStopsSilicon}};
const Rule kNotInCompute{
    "Compute",
    {"not-in-compute", Severity::kWarning, 20, "a compute kernel does not have this name",
     "A compute kernel uses `get_tile_size`, `get_dataformat`, `get_tile_hw`, "
     "`get_tile_num_faces`, `my_x` or `my_y`.",
     "the kernel does not build.",
     "let the host give the value to this kernel, in compile_args or args.", kStopsSilicon}};
const Rule kDynamicInitialiser{
    kBuildTopic,
    {"dynamic-initialiser", Severity::kWarning, 10,
     "a global or static variable is not initialised by a constant",
     "A global or a `static` is initialised by an argument, a call or a constructor that is not "
     "`constexpr`.",
     "the kernel does not compile: tt-metal runs no such code.",
     "make it an ordinary variable of kernel_main, or start it at a constant and assign to it "
     "there.",
     kStopsSilicon}};
const Rule kPollNotVolatile{
    kBuildTopic,
    {"poll-not-volatile", Severity::kWarning, 24, "this loop reads its word only once",
     "A loop waits for memory to change, through a pointer that is not `volatile`.",
     "the kernel hangs whenever the word is not ready at the first look.",
     "poll through a volatile pointer, such as km::l1(address), or call noc_semaphore_wait.",
     kStopsSilicon}};

}  // namespace
}  // namespace km
