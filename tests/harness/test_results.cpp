#include <gtest/gtest.h>

#include "harness/results/result_file.hpp"
#include "harness/results/table.hpp"

namespace sparsemark::detail {
namespace {

/// Sizes and working sets are in these, so that they compare with real caches.
constexpr double mebibyte = 1 << 20;

Json record(const char* variant, double bytes, const std::vector<double>& seconds,
            const Json& changes = Json::object()) {
  Json json = {{"suite", "spmv"},
               {"kernel", "spmv"},
               {"variant", variant},
               {"peer", false},
               {"matrix", "a.mtx"},
               {"status", "ok"},
               {"flops", 100.0},
               {"effective_bytes", 1200.0},
               {"moved_bytes", bytes},
               {"setup_seconds", 0.0},
               {"working_set_bytes", bytes * mebibyte},
               {"error", 0.1}};
  for (const double time : seconds)
    json["samples"].push_back({{"operations", 1}, {"seconds", time}, {"cpu_seconds", time}});
  json.update(changes);
  return json;
}

Json bandwidth(const char* variant, double bytes, double rate) {
  return record(variant, bytes, {bytes / rate, 2 * bytes / rate},
                {{"suite", "ceilings"}, {"kernel", "bandwidth"}, {"matrix", ""}, {"size", bytes * mebibyte}});
}

/// An L2 of 100 MiB at 80 bytes a second, an L3 of 1000 at 40, and memory at 10. Just past each, much is still served
/// by it.
struct Machine {
  Json caches = {{{"level", "L2"}, {"bytes", 100 << 20}}, {{"level", "L3"}, {"bytes", 1000 << 20}}};
  std::vector<Json> ceilings{bandwidth("read", 64, 80),   bandwidth("read", 128, 79), bandwidth("read", 512, 40),
                             bandwidth("read", 2048, 20), bandwidth("read", 4096, 7), bandwidth("update", 4096, 10)};
};

Json result_of(const std::vector<std::vector<Json>>& processes, const char* cache = "warm",
               const Machine& machine = {}) {
  std::vector<Json> entries{
      {{"cpu", "CPU"},
       {"cores", 2},
       {"backend", "openmp"},
       {"settings", {{"suites", {"spmv"}}, {"cache", cache}, {"threads", {2}}}}},
      {{"host_threads", 2},
       {"worker", {{"usable_caches", machine.caches}, {"gpu", nullptr}, {"peers", Json::object()}}}},
      {{"host_threads", 2}, {"process", 0}, {"records", machine.ceilings}}};
  for (std::size_t process = 0; process < processes.size(); ++process) {
    entries.push_back({{"host_threads", 2}, {"process", process}, {"records", processes[process]}});
  }
  return make_result(entries, true);
}

/// The variant's median row, or its only one if it failed.
Json last_row(const Json& result, const char* variant) {
  Json found;
  for (const Json& row : result["benchmarks"]) {
    if (row["variant"] == variant) found = row;
  }
  return found;
}

TEST(Results, TheMedianPoolsAllProcesses) {
  const Json result = result_of({{record("tuned", 8000, {1, 2})}, {record("tuned", 8000, {9, 4, 3})}});
  const Json row = last_row(result, "tuned");
  EXPECT_EQ(result["benchmarks"].size(), 6U);
  EXPECT_EQ(row["real_time"], 3e6);
  EXPECT_DOUBLE_EQ(row["spread"], (4 - 2) / 3.0);
  EXPECT_EQ(row["bytes_per_second"], 400);
  EXPECT_EQ(exit_status(result), 0);
}

TEST(Results, ACaseThatWasWrongInAnyProcessHasNoTime) {
  const Json right = record("tuned", 8000, {1});
  const Json wrong = record("tuned", 8000, {}, {{"status", "wrong"}, {"message", "element 3"}});
  for (const Json& result : {result_of({{right}, {wrong}, {right}}), result_of({{wrong}, {right}})}) {
    ASSERT_EQ(result["benchmarks"].size(), 1U);
    EXPECT_EQ(result["benchmarks"][0]["real_time"], 0);
    EXPECT_EQ(result["benchmarks"][0]["error_message"], "element 3");
    EXPECT_EQ(exit_status(result), 1);
  }
}

TEST(Results, SpeedUpIsOverTheBestPeerAndPayBackAgainstTheBestWithoutSetUp) {
  const Json result =
      result_of({{record("tuned", 8000, {2}, {{"setup_seconds", 21}}), record("plain", 8000, {4}),
                  record("slow", 8000, {9}, {{"peer", true}}), record("fast", 8000, {5}, {{"peer", true}})}});
  const Json row = last_row(result, "tuned");
  EXPECT_EQ(row["best_peer"], "fast");
  EXPECT_EQ(row["speedup"], 2.5);
  EXPECT_EQ(row["payback_calls"], 11);
  EXPECT_NE(result_table(result).find("4.50x slow"), std::string::npos);
}

TEST(Results, ACaseIsHeldAgainstTheRoofOfTheLevelThatHoldsIt) {
  const std::vector<Json> cases{record("small", 80, {2}), record("medium", 800, {80}), record("near", 1500, {100}),
                                record("large", 8000, {1000})};
  const Json warm = result_of({cases});
  const auto expect = [](const Json& row, const char* level, double share) {
    EXPECT_EQ(row["memory_level"], level);
    EXPECT_DOUBLE_EQ(row["roof_share"], share);
    EXPECT_EQ(row.contains("roof_note"), share > 1);
  };
  expect(last_row(warm, "small"), "L2", 0.5);
  expect(last_row(warm, "medium"), "L3", 0.25);
  expect(last_row(warm, "near"), "memory", 1.5);
  expect(last_row(warm, "large"), "memory", 0.8);
  expect(last_row(result_of({cases}, "cold"), "medium"), "memory", 1);
  EXPECT_EQ(warm["context"]["ceilings"][0]["roofs"][2]["kernel"], "update");
}

std::vector<double> roofs_of(const Json& result) {
  std::vector<double> rates;
  for (const Json& roof : result["context"]["ceilings"][0]["roofs"]) rates.push_back(roof["bytes_per_second"]);
  return rates;
}

TEST(Roofs, ALevelsRateComesFromSizesWellInsideIt) {
  EXPECT_EQ(roofs_of(result_of({})), (std::vector<double>{80, 40, 10}));
  Machine small_l3;
  small_l3.caches[1]["bytes"] = 300 << 20;
  small_l3.ceilings = {bandwidth("read", 64, 80), bandwidth("read", 128, 79), bandwidth("read", 256, 50),
                       bandwidth("read", 2048, 10)};
  EXPECT_EQ(roofs_of(result_of({}, "warm", small_l3)), (std::vector<double>{80, 50, 10}));
}

TEST(Roofs, ACachesRateIsNeverTheMemorysWhenSizesAreNotReported) {
  Machine silent{Json::array(), {bandwidth("read", 1, 80), bandwidth("read", 32, 50), bandwidth("read", 256, 10)}};
  const Json result = result_of({{record("tuned", 2, {0.1})}}, "warm", silent);
  EXPECT_EQ(roofs_of(result), std::vector<double>{10});
  EXPECT_NE(last_row(result, "tuned")["roof_note"].get<std::string>().find("no cache sizes"), std::string::npos);
  silent.caches.push_back({{"level", "L2"}, {"bytes", 2 << 20}});
  EXPECT_EQ(roofs_of(result_of({}, "warm", silent)), (std::vector<double>{80, 10}));
}

TEST(Roofs, ALaterProbeThatIsFasterRaisesTheRoof) {
  EXPECT_EQ(roofs_of(result_of({{bandwidth("read", 4096, 15), bandwidth("read", 512, 30)}})),
            (std::vector<double>{80, 40, 15}));
}

TEST(Results, AMatrixNameCannotSteerTheTerminal) {
  const std::string table = result_table(result_of({{record("tuned", 8000, {1}, {{"matrix", "a\033[2J{}.mtx"}})}}));
  EXPECT_NE(table.find("a?[2J{}.mtx"), std::string::npos);
}

}  // namespace
}  // namespace sparsemark::detail
