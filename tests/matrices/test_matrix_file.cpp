#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "matrices/describe.hpp"
#include "matrices/matrix_file.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

TEST(MatrixFile, ReadsBackBitForBit) {
  const ScratchFolder folder;
  const auto extremes = general("4 5 5\n2 1 -0\n2 2 0\n2 3 4.9e-324\n2 5 1.7976931348623157e308\n3 1 0.1\n");
  for (const auto& matrix :
       {from_text(extremes), from_text(general("0 0 0\n")), load_matrix("random:n=3e5,cols=1e5,degree=4")}) {
    write_matrix(OutputFile(folder.path("a.mtx")), matrix);
    EXPECT_EQ(fingerprint(load_matrix(folder.path("a.mtx"))), fingerprint(matrix));
  }
  EXPECT_EQ(folder.files(), std::set<std::string>{"a.mtx"});
}

TEST(MatrixFile, AFailedWriteLeavesTheOldFile) {
  const ScratchFolder folder;
  folder.add("a.mtx", "old");
  const auto matrix = load_matrix("banded:n=1000");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto message = error_of([&] { write_matrix(OutputFile(folder.path("a.mtx")), matrix); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_HOLDS(message, "a.mtx: cannot be written: file too large");
  EXPECT_EQ(contents_of(folder.path("a.mtx")), "old");
  EXPECT_EQ(folder.files(), std::set<std::string>{"a.mtx"});
}

TEST(MatrixFile, IsWrittenThroughALink) {
  const ScratchFolder folder;
  folder.add("far/a.mtx", "old");
  std::filesystem::create_symlink("far/a.mtx", folder.path("link"));
  write_matrix(OutputFile(folder.path("link")), {});
  EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link")));
  EXPECT_EQ(contents_of(folder.path("far/a.mtx")), general("0 0 0\n"));
}

TEST(MatrixFile, RefusesAPlaceThatCannotHoldIt) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  const auto refused = [&](const char* name) {
    return error_of([&] { write_matrix(OutputFile(folder.path(name)), {}); });
  };
  EXPECT_HOLDS(refused("missing/a.mtx"), "cannot be written: its folder does not exist");
  EXPECT_HOLDS(refused("pipe"), "not a regular file");
}

}  // namespace
}  // namespace sparsemark::detail
