#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

TEST(Folder, GivesItsMatricesSortedWithoutWhatAccompaniesThem) {
  const ScratchFolder folder;
  const auto matrix = general("1 1 1\n1 1 1\n");
  for (const char* name : {"z.mtx", "z_b.mtx", "z_x.mtx", "z_2.mtx", "lund_b.mtx", "plain", "web/web.mtx",
                           "web/web_coord.mtx", "._z.mtx", ".git/a.mtx"}) {
    folder.add(name, matrix);
  }
  folder.add("README.md", "# Matrices\nSome text.\n");
  folder.add("rhs.txt", "1\n2\n");
  folder.add("csr.txt", "1 1\n1\n0 1\n0\n");
  folder.add("broken.MTX", "");
  Specs expected;
  for (const char* name : {"broken.MTX", "csr.txt", "lund_b.mtx", "plain", "web/web.mtx", "z.mtx", "z_2.mtx"}) {
    expected.push_back(folder.path(name));
  }
  EXPECT_EQ(expand(folder.path()), expected);
  EXPECT_EQ(expand(folder.path() + "/"), expected);
  EXPECT_HOLDS(load_error(folder.path()), "names 7 matrices");
  EXPECT_EQ(load_matrix(folder.path("web/")).entries(), 1);
}

TEST(Folder, WithoutMatricesIsAnError) {
  const ScratchFolder folder;
  folder.add("README", "text\n");
  EXPECT_EQ(load_error(folder.path()), "wrong " + folder.path() + ": is a folder with no matrix files");
}

}  // namespace
}  // namespace sparsemark::detail
