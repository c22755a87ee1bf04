#include "tests/fuzz/driver.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "matrices/errors.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

class MemorySource : public ByteSource {
 public:
  explicit MemorySource(const std::string& bytes) : bytes_(bytes) {}
  std::size_t read(char* into, std::size_t capacity) override { return bytes_.sgetn(into, capacity); }
  bool compressed() const override { return false; }

 private:
  std::stringbuf bytes_;
};

}  // namespace

/// Small, so that a large empty matrix is refused instead of using up the fuzzer's time and memory.
double memory_bytes() { return 1e5; }

void check(bool holds) {
  if (!holds) std::abort();
}

void check(const HostMatrix& matrix) {
  const std::size_t entries = matrix.entries();
  check(matrix.offsets.size() == matrix.rows + 1U && matrix.offsets.front() == 0);
  check(std::is_sorted(matrix.offsets.begin(), matrix.offsets.end()));
  check(matrix.columns.size() == entries && matrix.values.size() == entries);
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for (auto k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      check(matrix.columns[k] > (k == matrix.offsets[row] ? -1 : matrix.columns[k - 1]));
      check(matrix.columns[k] < matrix.cols);
    }
  }
}

void check(const Variables& variables) {
  for (const auto& variable : variables) {
    const HostMatrix matrix = variable.load();
    check(matrix);
    check(matrix.rows == variable.rows && matrix.cols == variable.cols);
  }
}

std::unique_ptr<ByteSource> source_of(const std::string& bytes) { return std::make_unique<MemorySource>(bytes); }

void fuzz(const std::uint8_t* bytes, std::size_t size, void (*parse)(TextFile&), Place place) {
  constexpr std::size_t block_bytes = 61;  // Short inputs then cross block ends too.
  TextFile file("input", source_of(std::string(bytes, bytes + size)), block_bytes);
  try {
    parse(file);
  } catch (const InputError& error) {
    const std::string message = error.what();
    check(message.rfind("input:", 0) == 0 && (place == Place::file || (message[6] >= '1' && message[6] <= '9')));
    check(message.find_first_of("\r\n") == std::string::npos);
  }
}

}  // namespace sparsemark::detail
