#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <vector>

#include "matrices/collection.hpp"
#include "matrices/describe.hpp"
#include "matrices/vector_file.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

using Record = std::map<std::string, std::string>;

bool holds(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

class PublicData : public testing::Test {
 protected:
  void SetUp() override {
    if (test_data().empty()) GTEST_SKIP() << "SPARSEMARK_TEST_DATA is not set";
  }

  static std::string path(const std::string& name) { return std::filesystem::path(test_data()) / name; }

  bool reads_compressed() const { return !holds(load_error(path("suitesparse/nos7.mtx.gz")), "libarchive"); }

  std::vector<Record> table(const std::string& name) const {
    std::ifstream file(path(name));
    std::string header;
    std::getline(file, header);
    std::vector<Record> records;
    for (std::string line; std::getline(file, line);) {
      std::istringstream keys(header), values(line);
      auto& record = records.emplace_back();
      for (std::string key; std::getline(keys, key, '\t');) std::getline(values, record[key], '\t');
    }
    EXPECT_FALSE(records.empty()) << name;
    return records;
  }
};

TEST_F(PublicData, SuiteSparseMatricesMatchSciPy) {
  if (!reads_compressed()) GTEST_SKIP() << "built without libarchive";
  for (auto expected : table("suitesparse/expected.tsv")) {
    const auto file = path("suitesparse/" + expected["name"] + ".mtx.gz");
    SCOPED_TRACE(file);
    if (expected["field"] == "complex") {
      EXPECT_HOLDS(load_error(file), "unsupported " + file + ":1: complex");
      continue;
    }
    const auto matrix = load_matrix(file);
    const auto description = describe(matrix);
    const std::map<std::string, std::int64_t> counts{{"rows", matrix.rows},
                                                     {"cols", matrix.cols},
                                                     {"stored_entries", matrix.entries()},
                                                     {"max_row_len", description.longest_row},
                                                     {"empty_rows", description.empty_rows},
                                                     {"explicit_zeros", description.explicit_zeros}};
    for (const auto& [key, count] : counts) EXPECT_EQ(std::to_string(count), expected[key]) << key;
    EXPECT_NEAR(description.norm_ax, std::stod(expected["y_norm2"]), 1e-13 * std::stod(expected["abs_y_norm2"]));
    if (expected["spd"] == "yes") {
      EXPECT_EQ(why_not_positive_definite(matrix), "");
    }
  }
}

TEST_F(PublicData, CasesGiveTheirRightResult) {
  for (auto expected : table("cases/index.tsv")) {
    const auto file = path("cases/" + expected["file"]);
    const auto result = expected["right_result"];
    SCOPED_TRACE(file);
    if (holds(result, "read as Harwell-Boeing: diag(2,3)")) {
      EXPECT_EQ(entries_of(load_matrix(file)), (Entries{{{0, 0}, 2}, {{1, 1}, 3}}));
      continue;
    }
    if (result.rfind("error", 0) == 0) {
      EXPECT_HOLDS(load_error(file),
                   "wrong " + file + (holds(result, "declared") ? ":2: 5 entries" : ":1: no Matrix Market"));
      continue;
    }
    const auto matrix = load_matrix(file);
    std::vector<double> y(matrix.rows);
    for (const auto& [at, value] : entries_of(matrix)) y[at.first] += value * (1 + (at.second % 7) / 8.0);
    EXPECT_HOLDS(result, fmt::format("{}x{}, {} stored, y = A x = [{}]", matrix.rows, matrix.cols, matrix.entries(),
                                     fmt::join(y, ", ")));
  }
}

TEST_F(PublicData, ReaderTestFilesGetTheirVerdict) {
  const bool compressed_too = reads_compressed();
  for (auto expected : table("matrix-market/index.tsv")) {
    const auto file = path("matrix-market/" + expected["file"]);
    if (!compressed_too && std::filesystem::path(file).extension() != ".mtx") continue;
    const auto message = error_of([&] { entries_of(load_matrix(file)); });
    // An integer past 64 bits is still a good double.
    const bool in_range = expected["verdict"] != "out-of-range" || holds(file, "value_gt_int64");
    if (expected["verdict"] == "invalid" || !in_range || holds(expected["why"], "diagonal entry in a skew")) {
      EXPECT_HOLDS(message, file + ":");
    } else if (holds(expected["why"], " complex ")) {
      EXPECT_HOLDS(message, "unsupported " + file + ":1: complex");
    } else {
      EXPECT_EQ(message, "no error");
    }
  }
}

TEST_F(PublicData, SymmetricFilesEqualTheirGeneralTwins) {
  for (const std::string name : {"symmetry/coordinate_symmetric_row", "symmetry/coordinate_skew_symmetric_row",
                                 "symmetry/coordinate_pattern_symmetric_row", "symmetry_array/array_symmetric"}) {
    const auto stem = path("matrix-market/fast_matrix_market/" + name);
    EXPECT_EQ(entries_of(load_matrix(stem + ".mtx")), entries_of(load_matrix(stem + "_general.mtx"))) << name;
  }
}

// public_data.tsv was computed with SciPy, and with a separate fixed-width reader for the Boeing formats.
TEST_F(PublicData, EveryFileGivesItsKnownResultOrAnErrorWithLineAndCause) {
  if (!reads_compressed()) GTEST_SKIP() << "built without libarchive";
  std::map<std::string, Record> known;
  for (auto record : table(SPARSEMARK_KNOWN_RESULTS)) known[record["file"]] = record;
  for (const std::string folder : {"cases/", "collection/", "matrix-market/", "rutherford-boeing/"}) {
    for (const auto& name : files_under(path(folder))) {
      const auto file = path(folder + name);
      SCOPED_TRACE(file);
      auto expected = known.extract(folder + name);
      if (expected.empty()) {
        const auto message = load_error(file);
        ASSERT_TRUE(holds(message, file.c_str())) << message;
        std::istringstream rest(message.substr(message.find(':', message.find(file) + file.size()) + 1));
        int line = 0;
        std::string colon, cause;
        EXPECT_TRUE(rest >> line >> colon >> cause && line > 0 && colon == ":") << message;
        continue;
      }
      const auto matrix = load_matrix(file);
      auto& record = expected.mapped();
      EXPECT_EQ(fmt::format("{} {} {}", matrix.rows, matrix.cols, matrix.entries()),
                record["rows"] + " " + record["cols"] + " " + record["entries"]);
      EXPECT_NEAR(describe(matrix).norm_ax, std::stod(record["norm_ax"]), 1e-11 * std::stod(record["norm_ax"]));
    }
  }
  EXPECT_EQ(known.size(), 0);
}

TEST_F(PublicData, AMatrixIsTheSameInEveryFormat) {
  if (!reads_compressed()) GTEST_SKIP() << "built without libarchive";
  const std::vector<Specs> twins{
      {"suitesparse/west0479.mtx.gz", "rutherford-boeing/west0479.rua", "rutherford-boeing/west0479.rb"},
      {"rutherford-boeing/bcsstk01.rsa", "rutherford-boeing/bcsstk01.rb"},
      {"rutherford-boeing/west0067.rua", "collection/RB/HB/west0067.tar.gz"}};
  for (const auto& files : twins) {
    const auto first = fingerprint(load_matrix(path(files[0])));
    for (const auto& file : files) EXPECT_EQ(fingerprint(load_matrix(path(file))), first) << file;
  }
}

TEST_F(PublicData, ArchivesOfferTheirRightHandSides) {
  if (!reads_compressed()) GTEST_SKIP() << "built without libarchive";
  EXPECT_EQ(bundled_right_hand_side(path("collection/MM/HB/well1033.tar.gz")).value().size(), 1033);
  EXPECT_EQ(bundled_right_hand_side(path("collection/MM/DRIVCAV/cavity14.tar.gz")).value().size(), 2597);
  EXPECT_FALSE(bundled_right_hand_side(path("collection/MM/Pajek/Journals.tar.gz")));
}

TEST_F(PublicData, OtherProgramsFilesReadAsTheirIndexSays) {
  const auto b = read_vector(path("formats/system-b.mtx"));
  for (auto expected : table("formats/index.tsv")) {
    const auto file = path("formats/" + expected["file"]);
    SCOPED_TRACE(file);
    if (holds(expected["has rhs"], "is the rhs")) {
      EXPECT_EQ(read_vector(file), b);
    } else if (!holds(load_error(file), "this build has no")) {
      const auto matrix = load_matrix(file);
      EXPECT_EQ(fmt::format("{} {} {}", matrix.rows, matrix.cols, matrix.entries()),
                expected["rows"] + " " + expected["cols"] + " " + expected["entries"]);
      EXPECT_NEAR(describe(matrix).norm_ax, std::stod(expected["norm_ax"]), 1e-12);
      EXPECT_EQ(embedded_right_hand_side(file), expected["has rhs"] == "yes" ? std::optional(b) : std::nullopt);
    }
  }
}

TEST_F(PublicData, TheCollectionSetsAreInTheIndex) {
  setenv("SPARSEMARK_MATRIX_CACHE", path("collection").c_str(), 1);
  std::map<std::string, IndexEntry> index;
  for (const auto& entry : list_collection("")) index[entry.spec()] = entry;
  isolate_from_collection();
  for (const std::string set : {"set:reference", "set:spmv-papers", "set:cg-papers"}) {
    for (const auto& name : expand(set)) {
      ASSERT_EQ(index.count(name), 1) << name;
      EXPECT_TRUE(set == "set:spmv-papers" ? index[name].real : index[name].spd) << name;
    }
  }
}

}  // namespace
}  // namespace sparsemark::detail
