#include "matrices/collection.hpp"
#include "matrices/collection/cache.hpp"
#include "matrices/vector_file.hpp"
#include "tests/matrices/collection_fixture.hpp"

namespace sparsemark::detail {
namespace {

TEST_F(Collection, ANameIsDownloadedOnceIntoTheDocumentedLayout) {
  EXPECT_EQ(collection_sha256("Lab/Beam"), "");
  EXPECT_EQ(entries_of(load_matrix("Lab/Beam")), beam_entries);
  EXPECT_EQ(entries_of(load_matrix("lab/BEAM ")), beam_entries);
  EXPECT_EQ(expand("lab/beam"), Specs{"Lab/Beam"});
  EXPECT_EQ(server.requests(beam), 1);
  EXPECT_EQ(server.requests(index), 1);
  EXPECT_EQ(cached(), (std::set<std::string>{index, "files/ssstats.csv.sha256", beam, "MM/Lab/Beam.tar.gz.sha256"}));
  EXPECT_EQ(contents_of(cache.path(beam)), contents_of(served.path(beam)));
  EXPECT_EQ(contents_of(cache.path(beam) + ".sha256"), collection_sha256("lab/beam") + "  Beam.tar.gz\n");
  EXPECT_EQ(collection_sha256("banded:n=5"), "");
}

TEST_F(Collection, AnArchiveCopiedIntoTheCacheNeedsNoIndexOrServer) {
  cache.add(beam, contents_of(served.path(beam)));
  EXPECT_EQ(entries_of(load_matrix("Lab/Beam")), beam_entries);
  cache.add("MM/Lab/abc.tar.gz", "abc");
  EXPECT_EQ(collection_sha256("Lab/abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(server.requests(), 0);
}

TEST_F(Collection, AChangedArchiveIsRefused) {
  fetch_spec("Lab/Beam");
  cache.add(beam, pack({{"Beam/Beam.mtx", general("2 2 1\n1 1 1\n")}}));
  EXPECT_HOLDS(load_error("Lab/Beam"), cache.path(beam) + ": no longer has its recorded SHA-256");
  std::filesystem::remove(cache.path(beam) + ".sha256");
  EXPECT_HOLDS(load_error("Lab/Beam"), "is 2 x 2 with 1 entries, but the index says 2 x 2 with 4");
}

TEST_F(Collection, OfflineUsesOnlyTheCache) {
  fetch_spec("Lab/Beam");
  const int before = server.requests();
  setenv("SPARSEMARK_OFFLINE", "1", 1);
  EXPECT_EQ(entries_of(load_matrix("Lab/Beam")), beam_entries);
  EXPECT_HOLDS(load_error("Lab/wide"), "wide.tar.gz is not cached, and offline mode forbids");
  EXPECT_EQ(server.requests(), before);
}

TEST_F(Collection, PathsAndSetsCauseNoRequest) {
  const ScratchFolder here;
  here.add("inner/Lab/notes", "");
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(std::filesystem::path(here.path()) / "inner");  // So that `..` is ours too.
  for (const char* path : {"Lab/Bean", "data/a.mtx", "./a", "../a", "/no-such-matrix", "a/b/c", "a/", "Beam"}) {
    EXPECT_HOLDS(load_error(path), std::string(path) + ": no such file");
  }
  for (const auto& set : named_sets()) EXPECT_FALSE(expand(set.name).empty());
  EXPECT_TRUE(fetch_spec("set:regular").empty());
  EXPECT_HOLDS(error_of([] { list_collection("size=3"); }), "unknown option 'size'; the options are group");
  EXPECT_EQ(server.requests(), 0);

  list_collection("");
  EXPECT_EQ(load_error("Lab/Beam"), "no error");
  std::filesystem::current_path(before);
}

TEST_F(Collection, TheIndexRefusesWhatItCanBeforeADownload) {
  EXPECT_HOLDS(load_error("Lab/nothing"), "wrong Lab/nothing: no such file, and no such matrix");
  EXPECT_HOLDS(load_error("Other/Beam"), "did you mean Lab/Beam?");
  EXPECT_EQ(load_error("Other/wave"), "unsupported Other/wave: complex matrices are not supported");
  EXPECT_HOLDS(load_error("Other/vast"), "GB of memory");
  EXPECT_EQ(server.requests(), 2);  // The index and its redirect.
}

TEST_F(Collection, AFilterListsAndIsASpec) {
  const std::map<std::string, Specs> cases{{"", {"Lab/Beam", "Lab/wide", "Other/wave", "Other/vast"}},
                                           {"group=lab", {"Lab/Beam", "Lab/wide"}},
                                           {"kind=Structural", {"Lab/Beam", "Other/wave"}},
                                           {"spd=yes", {"Lab/Beam"}},
                                           {"spd=no, name=W", {"Lab/wide", "Other/wave"}},
                                           {"min-entries=4,max-entries=9e2", {"Lab/Beam", "Other/wave"}},
                                           {"max-rows=2,min-cols=3", {"Lab/wide"}}};
  for (const auto& [filter, names] : cases) {
    Specs listed;
    for (const auto& entry : list_collection(filter)) listed.push_back(entry.spec());
    EXPECT_EQ(listed, names) << filter;
    EXPECT_EQ(expand("collection:" + filter), names) << filter;
  }
  EXPECT_TRUE(list_collection("collection:group=La").empty());
  EXPECT_HOLDS(load_error("collection:group=La"), "no matrix in the collection's index matches");
  EXPECT_HOLDS(load_error("collection:group=Lab"), "names 2 matrices");
  EXPECT_EQ(entries_of(load_matrix("collection:spd=yes")), beam_entries);
}

TEST_F(Collection, FetchReachesThroughFiltersAndTiles) {
  for (const char* spec : {"tile:of=Lab/Beam,copies=2", "collection:spd=yes"}) {
    const auto fetched = fetch_spec(spec);
    ASSERT_EQ(fetched.size(), 1);
    EXPECT_EQ(fetched[0].name, "Lab/Beam");
    EXPECT_EQ(fetched[0].path, cache.path(beam));
    EXPECT_EQ(fetched[0].sha256.size(), 64);
  }
}

TEST_F(Collection, ANameOffersItsRightHandSide) {
  EXPECT_EQ(bundled_right_hand_side("Lab/Beam"), (HostArray<double>{5, 6}));
  served.add("MM/Lab/wide.tar.gz", pack({{"wide/wide.mtx", general("2 30 1\n1 30 1\n")}}));
  EXPECT_FALSE(bundled_right_hand_side("Lab/wide"));
  EXPECT_FALSE(bundled_right_hand_side("banded:n=5"));
}

TEST_F(Collection, TheCacheFolderFollowsTheMostSpecificVariable) {
  const std::vector<std::pair<const char*, std::string>> order{{"SPARSEMARK_MATRIX_CACHE", "/x"},
                                                               {"SPARSEMARK_CACHE", "/x/matrices"},
                                                               {"XDG_CACHE_HOME", "/x/sparsemark/matrices"}};
  for (const auto& step : order) setenv(step.first, "/x", 1);
  for (const auto& [variable, folder] : order) {
    EXPECT_EQ(collection_settings().cache, folder);
    setenv(variable, "", 1);
  }
}

}  // namespace
}  // namespace sparsemark::detail
