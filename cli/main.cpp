#include "cli/commands.hpp"

int main(int argc, char** argv) { return sparsemark::detail::run_command_line({argv, argv + argc}); }
