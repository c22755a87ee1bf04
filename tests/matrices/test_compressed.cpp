#include "matrices/vector_file.hpp"
#include "tests/matrices/archives.hpp"

namespace sparsemark::detail {
namespace {

std::string compress(const std::string& text, const char* filter) { return pack({{"data", text}}, "raw", filter); }

TEST(Compressed, EachCompressionIsKnownByItsContents) {
  for (const char* filter : {"gzip", "bzip2", "xz"}) {
    EXPECT_EQ(entries_of(from_text(compress(general("2 2 1\n2 1 7\n"), filter))), (Entries{{{1, 0}, 7}})) << filter;
  }
}

TEST(Compressed, TheCompressedLengthDoesNotLimitTheEntries) {
  std::string text = general("1 1 1000001\n");
  for (int line = 0; line < 1'000'001; ++line) text += "1 1 1\n";
  EXPECT_EQ(entries_of(from_text(compress(text, "gzip"))), (Entries{{{0, 0}, 1'000'001}}));
}

TEST(Compressed, ACutFileIsRefused) {
  std::string text = general("1 1 20000\n");
  for (int line = 0; line < 20'000; ++line) text += "1 1 " + std::to_string(line) + "\n";
  const auto bytes = compress(text, "gzip");
  const ScratchFile file(bytes.substr(0, bytes.size() / 2));
  EXPECT_HOLDS(load_error(file.path()), "wrong " + file.path() + ": cannot be read");
}

TEST(Compressed, AnyFormatMayBeCompressed) {
  for (const char* text : {"1 1\n7\n0 1\n0\n", "T\n3 1 1 1\nrua 1 1 1 0\n(2I2) (1I2) (1F3.0)\n 1 2\n 1\n 7.\n"}) {
    EXPECT_EQ(entries_of(from_text(compress(text, "gzip"))), (Entries{{{0, 0}, 7}})) << text;
  }
}

TEST(Archive, MembersAreTakenByExactName) {
  const auto one = [](const std::string& value) { return general("1 1 1\n1 1 " + value + "\n"); };
  const ScratchFolder folder;
  folder.add("renamed", pack({{"a/a_x.mtx", one("1")},
                              {"../a/a.mtx", one("2")},
                              {"b/a.mtx", one("3")},
                              {"./a/a.mtx", one("4")},
                              {"a/a_b.mtx", one("5")}}));
  EXPECT_EQ(entries_of(load_matrix(folder.path("renamed"))), (Entries{{{0, 0}, 4}}));
  EXPECT_EQ(bundled_right_hand_side(folder.path("renamed")), HostArray<double>{5});
  EXPECT_EQ(folder.files(), std::set<std::string>{"renamed"});
  EXPECT_FALSE(bundled_right_hand_side(ScratchFile(one("1")).path()));
}

TEST(Archive, ErrorsNameTheMember) {
  EXPECT_EQ(refusal(pack({{"a/a.mtx", general("1 1 1\n1 1 x\n")}})), "wrong(a/a.mtx):3: 'x' is not a number");
  EXPECT_HOLDS(refusal(pack({{"a/a_b.mtx", general("1 1 0\n")}})), "wrong: has no member NAME/NAME.mtx");
}

}  // namespace
}  // namespace sparsemark::detail
