# What a build has of operations, peers and suites is listed once, in CMake, and C++ gets each list from there.

# Gives the target a function `KINDs()`, which returns `NAME_KIND()` for each name.
function(sparsemark_write_list target header type kind)
  list(TRANSFORM ARGN APPEND "_${kind}()" OUTPUT_VARIABLE calls)
  list(TRANSFORM calls REPLACE "(.+)" "${type} \\1@end@" OUTPUT_VARIABLE declarations)
  list(JOIN declarations "\n" declarations)
  string(REPLACE "@end@" ";" declarations "${declarations}")
  list(JOIN calls ", " calls)
  file(CONFIGURE OUTPUT ${kind}s.cpp @ONLY CONTENT [[
#include "@header@"
namespace sparsemark::detail {
@declarations@
std::vector<@type@> @kind@s() { return {@calls@}; }
}
]])
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${kind}s.cpp")
endfunction()
