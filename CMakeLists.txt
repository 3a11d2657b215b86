cmake_minimum_required(VERSION 3.25)
project(komorebi LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
option(KM_WERROR "Treat compiler warnings as errors" OFF)
option(KM_UNITY "Compile many files as one: a first build is quicker, and a rebuild slower" ON)
option(KM_SANITIZE "Build with AddressSanitizer and UBSan, for `make sanitize`" OFF)

if(KM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

if(CMAKE_HOST_APPLE AND CMAKE_HOST_SYSTEM_VERSION VERSION_LESS 24) # Darwin 24 is macOS 15
  message(WARNING "The kernel compiler needs macOS 15. If the build fails, update macOS, or run "
                  "the course in a container or in the book's own pages.")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${KM_WERROR}>:-Werror>)

# An object library, because rules register themselves and an archive would drop them.
file(GLOB_RECURSE card_sources CONFIGURE_DEPENDS runtime/card/*.cpp)
add_library(card OBJECT ${card_sources})
target_include_directories(card PUBLIC runtime)
# No fused multiply-add: every host must compute the same bits.
target_compile_options(card PRIVATE ${warnings} -ffp-contract=off)
# GCC would merge the jumps that end the interpreter's ops, which costs a fifth of its speed.
set_source_files_properties(runtime/card/cpu/hart.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping>")

# Most of a file's time goes on the headers, so a few large units build several times as fast.
# So the private names of a unit's files must differ. cpu/ and math/ use few headers, and stay apart.
set_target_properties(card PROPERTIES UNITY_BUILD ${KM_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS card_sources)
  if(source MATCHES "runtime/card/rules/")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP rules)
  elseif(NOT source MATCHES "runtime/card/(cpu|math)/[^/]*$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP hardware)
  endif()
endforeach()

file(GLOB binding_sources CONFIGURE_DEPENDS runtime/bindings/*.cpp)
nanobind_add_module(_card NB_SUPPRESS_WARNINGS ${binding_sources})
set_target_properties(_card PROPERTIES UNITY_BUILD ${KM_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(_card PRIVATE card)
target_compile_options(_card PRIVATE ${warnings})

# The sanitized module cannot be imported without its runtime, and is never shipped.
if(NOT KM_SANITIZE)
  # In a folder of the package's name, so that mypy finds it there too.
  set(stub ${CMAKE_CURRENT_BINARY_DIR}/stubs/komorebi/_card.pyi)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stubs/komorebi)
  set(patterns ${CMAKE_CURRENT_SOURCE_DIR}/runtime/bindings/stub_patterns.txt)
  nanobind_add_stub(card_stub MODULE _card OUTPUT ${stub} PATTERN_FILE ${patterns}
                    PYTHON_PATH $<TARGET_FILE_DIR:_card> DEPENDS _card)
  install(FILES ${stub} DESTINATION komorebi)
endif()

# Software floats and 64-bit division for kernels. It takes seconds, so it is never built in a cell.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import ziglang; print(ziglang.__path__[0], end='')"
  OUTPUT_VARIABLE zig_root COMMAND_ERROR_IS_FATAL ANY)
add_custom_command(
  OUTPUT libzig_rt.a
  COMMAND ${zig_root}/zig build-lib ${zig_root}/lib/compiler_rt.zig --name zig_rt
          -target riscv32-freestanding-none -mcpu generic_rv32+m+zba+zbb -O ReleaseFast
          -fstrip -ffunction-sections -fdata-sections -fno-builtin -fno-compiler-rt
          --cache-dir zig-cache --global-cache-dir zig-cache
  DEPENDS ${zig_root}/zig
  VERBATIM)
# The linker takes the first definition in an archive, so our own go in before Zig's.
# Zig's archive gives its member a random path. That is dropped, since the kernel cache's keys cover
# this library's bytes, and must be the same in every build.
file(GLOB own_support CONFIGURE_DEPENDS runtime/tensix_rt/*.cpp)
add_custom_command(
  OUTPUT libtensix_rt.a
  COMMAND ${zig_root}/zig clang --target=riscv32-unknown-elf -march=rv32im_zba_zbb_zaamo
          -mabi=ilp32 -mno-relax -O2 -fno-exceptions -ffunction-sections -c ${own_support}
  COMMAND ${CMAKE_COMMAND} -E rm -f libtensix_rt.a
  COMMAND ${zig_root}/zig ar x libzig_rt.a
  COMMAND ${zig_root}/zig ar qcD --format=gnu libtensix_rt.a atomics.o divide.o zig_rt_zcu.o
  DEPENDS ${own_support} ${CMAKE_CURRENT_BINARY_DIR}/libzig_rt.a
  VERBATIM)
add_custom_target(tensix_rt ALL DEPENDS libtensix_rt.a)

install(TARGETS _card LIBRARY DESTINATION komorebi)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libtensix_rt.a DESTINATION komorebi/lib)
install(DIRECTORY runtime/include DESTINATION komorebi)
