#include "matrices/read/kept_pipes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

#include "matrices/errors.hpp"
#include "matrices/read/file_spec.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

/// The environment variable that holds the path of a pipe's copy. Empty for any other file.
std::string variable_of(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || !S_ISFIFO(file.st_mode)) return {};
  return fmt::format("SPARSEMARK_PIPE_{}_{}", file.st_dev, file.st_ino);
}

}  // namespace

void keep_pipe(const std::string& spec) {
  const std::string path = file_named_by(spec).value_or(spec);
  const std::string variable = variable_of(path);
  if (variable.empty() || std::getenv(variable.c_str()) != nullptr) return;
  const auto fail = [&](const std::string& cause) {
    throw InputError(path + ": cannot keep this pipe's data: " + cause);
  };
  std::string name = std::filesystem::temp_directory_path() / "sparsemark-XXXXXX";
  const int made = mkstemp(name.data());
  if (made < 0) fail(system_cause());
  unlink(name.c_str());
  // Children inherit it, above the low numbers that they are given for other uses.
  const std::string copy = fmt::format("/proc/self/fd/{}", fcntl(made, F_DUPFD, 100));
  close(made);

  std::ifstream from(path, std::ios::binary);
  std::ofstream to(copy, std::ios::binary);
  std::vector<char> block(1 << 20);
  for (double room = memory_bytes(); from && to; room -= block.size()) {
    if (room < 0) fail("it is larger than the memory; save it as a file");
    from.read(block.data(), static_cast<std::streamsize>(block.size()));
    to.write(block.data(), from.gcount());
  }
  if (!from.eof() || !to.flush()) fail(system_cause());
  setenv(variable.c_str(), copy.c_str(), 1);
}

std::string path_to_read(const std::string& path) {
  const char* copy = std::getenv(variable_of(path).c_str());
  return copy != nullptr ? copy : path;
}

}  // namespace sparsemark::detail
