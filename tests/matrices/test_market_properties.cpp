#include <fmt/format.h>

#include <random>

#include "matrices/describe.hpp"
#include "matrices/read/matrix_market.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

struct Sample {
  std::string text;
  Entries entries;
};

/// Values are multiples of 1/8, so that sums are exact in any order.
Sample random_file(std::mt19937& random, int size, int lines) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const std::string symmetry = pick({"general", "symmetric", "skew-symmetric"});
  const char* end = pick({"\n", "\r\n", "\r"});
  Sample sample{fmt::format("%%MatrixMarket matrix coordinate real {1}{0}{2} {2} {3}{0}", end, symmetry, size, lines),
                {}};
  for (int line = 0; line < lines; ++line) {
    const int row = random() % size, column = random() % size;
    const double value = symmetry == "skew-symmetric" && row == column ? 0 : (random() % 200 - 100.0) / 8;
    sample.entries[{row, column}] += value;
    if (symmetry != "general" && row != column)
      sample.entries[{column, row}] += symmetry == "symmetric" ? value : -value;
    sample.text +=
        fmt::format("{}{} {}{}{}{}", pick({"", "", " "}), row + 1, column + 1, pick({" ", "\t", "  "}), value, end);
  }
  return sample;
}

/// Delivers a few bytes at a time, so that reads end everywhere within a line.
class TrickleSource : public ByteSource {
 public:
  TrickleSource(std::string_view text, std::size_t step) : text_(text), step_(step) {}
  std::size_t read(char* into, std::size_t capacity) override {
    const auto count = text_.copy(into, std::min(capacity, step_));
    text_.remove_prefix(count);
    return count;
  }
  bool compressed() const override { return false; }

 private:
  std::string_view text_;
  std::size_t step_;
};

HostMatrix read_in_steps(const std::string& text, std::size_t step) {
  TextFile file("text", std::make_unique<TrickleSource>(text, step));
  return read_matrix_market(file, file.next_line()).front().load();
}

TEST(MatrixMarketProperties, RandomFilesGiveTheirEntries) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int size = 1 + random() % (trial % 2 == 0 ? 12 : 5000);
    const auto sample = random_file(random, size, random() % 200);
    ASSERT_EQ(entries_of(from_text(sample.text)), sample.entries) << sample.text;
  }
}

TEST(MatrixMarketProperties, AFileOfSeveralBlocksIsTheSameOnAnyThreadCount) {
  std::mt19937 random(2);
  const auto sample = random_file(random, 3000, 150'000);
  const ScratchFile file(sample.text);
  const auto matrix = load_on_threads(file.path(), 3);
  EXPECT_TRUE(entries_of(matrix) == sample.entries);
  EXPECT_EQ(fingerprint(load_on_threads(file.path(), 1)), fingerprint(matrix));
}

TEST(MatrixMarketProperties, BlockBoundariesChangeNeitherEntriesNorLineNumbers) {
  for (const std::string kind : {"general\r\n5 3", "symmetric\r\n5 5", "skew-symmetric\r\n6 6"}) {
    std::string text = "%%MatrixMarket matrix array real " + kind + "\r\n";
    for (int value = 1; value <= 15; ++value) text += std::to_string(value) + "\r\n";
    for (const std::size_t step : {1, 2, 5, 11}) {
      EXPECT_EQ(entries_of(read_in_steps(text, step)), entries_of(from_text(text)));
      EXPECT_EQ(error_of([&] { read_in_steps(text + "x", step); }), "wrong text:18: 'x' is not a number");
    }
  }
}

TEST(MatrixMarketProperties, ADamagedFileGivesAValidMatrixOrAnErrorWithItsLine) {
  std::mt19937 random(3);
  const std::string alphabet("019 \n\r%-+.eDx\0\xff", 15);
  for (int trial = 0; trial < 300; ++trial) {
    auto text = random_file(random, 6, 8).text;
    const auto at = random() % text.size();
    const auto removed = random() % 3;
    text.replace(at, removed, 1, alphabet[random() % alphabet.size()]);
    const auto message = error_of([&] { entries_of(read_in_steps(text, text.size())); });
    EXPECT_TRUE(message == "no error" || message.find(" text:") != std::string::npos) << message;
  }
}

TEST(MatrixMarketProperties, AStreamOfUnknownLengthIsHeldAgainstTheMemory) {
  const auto message = error_of([] { read_in_steps(general("9 9 1000000000000000\n1 1 1\n"), 100); });
  EXPECT_HOLDS(message, "unsupported text:2: ");
  EXPECT_HOLDS(message, "GB of memory");
}

}  // namespace
}  // namespace sparsemark::detail
