#pragma once

#include <cstdlib>

#include "tests/matrices/archives.hpp"
#include "tests/matrices/loopback_server.hpp"

namespace sparsemark::detail {

/// An empty cache, and a server with a small collection of our own.
class Collection : public testing::Test {
 protected:
  static constexpr const char* index = "files/ssstats.csv";
  static constexpr const char* beam = "MM/Lab/Beam.tar.gz";

  Collection() {
    served.add(index,
               "4\n01-Jan-2020 00:00:00\n"
               "Lab,Beam,2,2,2,1,0,0,1,1,1,structural problem,4\n"
               "Lab,wide,2,30,1,1,0,0,0,0,0,least squares problem,1\n"
               "Other,wave,500,500,900,0,0,0,1,1,1,subsequent structural problem,900\n"
               "Other,vast,2000000000,2000000000,9e15,1,0,0,0,0,0,directed graph,9e15\n");
    served.add(beam, pack({{"Beam/Beam_b.mtx", "%%MatrixMarket matrix array real general\n2 1\n5\n6\n"},
                           {"Beam/Beam.mtx",
                            "%%MatrixMarket matrix coordinate real symmetric\n% c\n2 2 3\n1 1 4\n2 1 0\n2 2 3\n"}}));
    use(server);
    setenv("SPARSEMARK_MATRIX_CACHE", cache.path().c_str(), 1);
  }

  ~Collection() override { isolate_from_collection(); }

  static void use(const LoopbackServer& loopback) {
    setenv("SPARSEMARK_COLLECTION_URL", (loopback.url() + "/").c_str(), 1);
    unsetenv("SPARSEMARK_OFFLINE");
  }

  /// The files in the cache, without the locks.
  std::set<std::string> cached() const {
    auto files = cache.files();
    for (auto at = files.begin(); at != files.end();) {
      at = std::filesystem::path(*at).extension() == ".lock" ? files.erase(at) : std::next(at);
    }
    return files;
  }

  const Entries beam_entries{{{0, 0}, 4}, {{0, 1}, 0}, {{1, 0}, 0}, {{1, 1}, 3}};
  const std::set<std::string> only_index{index, "files/ssstats.csv.sha256"};
  ScratchFolder served;
  ScratchFolder cache;
  LoopbackServer server{served.path()};
};

}  // namespace sparsemark::detail
