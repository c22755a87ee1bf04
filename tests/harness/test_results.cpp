#include <gtest/gtest.h>

#include "harness/format/json.hpp"
#include "harness/results/table.hpp"

namespace sparsemark::detail {
namespace {

/// Sizes and working sets are in these, so that they compare with real caches.
constexpr double mebibyte = 1 << 20;

Record record(const char* variant, double bytes, const std::vector<double>& seconds, bool peer = false) {
  Record one;
  one.suite = one.kernel = "spmv";
  one.variant = variant;
  one.peer = peer;
  one.matrix = "a.mtx";
  one.host_threads = 2;
  one.status = Status::ok;
  one.work = {100, 1200, bytes, bytes * mebibyte};
  for (const double time : seconds) one.samples.push_back({1, time, time});
  return one;
}

Record bandwidth(const char* variant, double bytes, double rate) {
  Record one = record(variant, bytes, {bytes / rate, 2 * bytes / rate});
  one.suite = "ceilings";
  one.kernel = "bandwidth";
  one.meaning.operation = Operation::probe;
  one.size = bytes * mebibyte;
  return one;
}

/// An L2 of 100 MiB at 80 bytes a second, an L3 of 1000 at 40, and memory at 10. Just past each, much is still served
/// by it.
struct Machine {
  std::vector<Cache> caches{{"L2", 100 << 20}, {"L3", 1000 << 20}};
  std::vector<Record> ceilings{bandwidth("read", 64, 80),   bandwidth("read", 128, 79), bandwidth("read", 512, 40),
                               bandwidth("read", 2048, 20), bandwidth("read", 4096, 7), bandwidth("update", 4096, 10)};
};

Result result_of(const std::vector<std::vector<Record>>& processes, const char* cache = "warm",
                 const Machine& machine = {}) {
  Context context;
  context.settings.suites = {"spmv"};
  context.settings.cache = cache;
  std::vector<RunEvent> events{{WorkerDescription{{2, {}, "", "", machine.caches}, {}}}, {{}, {}, machine.ceilings}};
  for (const std::vector<Record>& records : processes) events.push_back({{}, {}, records});
  return make_result(context, events);
}

Standing standing_of(const Result& result, const char* variant) {
  return std::find_if(result.rows.begin(), result.rows.end(), [&](const Row& row) { return row.variant == variant; })
      ->standing;
}

TEST(Results, TheMedianPoolsAllProcesses) {
  const Result result = result_of({{record("tuned", 8000, {1, 2})}, {record("tuned", 8000, {9, 4, 3})}});
  ASSERT_EQ(result.rows.size(), 1U);
  EXPECT_EQ(result.rows[0].samples.size(), 5U);
  EXPECT_EQ(result.rows[0].seconds(), 3);
  EXPECT_DOUBLE_EQ(result.rows[0].spread(), (4 - 2) / 3.0);
  EXPECT_EQ(result.exit_status(), 0);
}

TEST(Results, ACaseThatWasWrongInAnyProcessHasNoTime) {
  const Record right = record("tuned", 8000, {1});
  Record wrong = record("tuned", 8000, {});
  wrong.status = Status::wrong;
  wrong.message = "element 3";
  for (const Result& result : {result_of({{right}, {wrong}, {right}}), result_of({{wrong}, {right}})}) {
    ASSERT_EQ(result.rows.size(), 1U);
    EXPECT_TRUE(result.rows[0].samples.empty());
    EXPECT_EQ(result.rows[0].message, "element 3");
    EXPECT_EQ(result.exit_status(), 1);
  }
}

TEST(Results, ARecordCrossesToAnotherProcessWhole) {
  Record sent = record("caf\xe9", 8000, {1, 2});
  sent.meaning = {Operation::solution, "jacobi", true};
  sent.parameters = {{"z", "1"}, {"a", "2"}};
  sent.facts = MatrixFacts{3, 4, 5, "print", true};
  sent.trace.series["s"] = {0.5};
  const auto received = from_bytes<Record>(to_bytes(sent));
  EXPECT_EQ(received.variant, sent.variant);
  EXPECT_EQ(received.meaning.fields(), std::as_const(sent).meaning.fields());
  EXPECT_EQ(received.parameters, sent.parameters);
  EXPECT_EQ(received.facts.value().entries, 5);
  EXPECT_EQ(received.trace.series, sent.trace.series);
  EXPECT_EQ(received.samples.at(1).seconds, 2);
  EXPECT_FALSE(received.size || received.plan || from_bytes<Record>(to_bytes(Record())).facts);
}

TEST(Results, SpeedUpIsOverTheBestPeerAndPayBackAgainstTheBestWithoutSetUp) {
  Record tuned = record("tuned", 8000, {2});
  tuned.setup_seconds = 21;
  const Result result = result_of(
      {{tuned, record("plain", 8000, {4}), record("slow", 8000, {9}, true), record("fast", 8000, {5}, true)}});
  const Standing standing = standing_of(result, "tuned");
  EXPECT_EQ(standing.best_peer, "fast");
  EXPECT_EQ(standing.speedup, 2.5);
  EXPECT_EQ(standing.speedups, (Counters{{"slow", 4.5}, {"fast", 2.5}}));
  EXPECT_EQ(standing.payback_calls, 11);
  EXPECT_NE(result_table(result).find("4.50x slow"), std::string::npos);
}

TEST(Results, ACaseIsHeldAgainstTheRoofOfTheLevelThatHoldsIt) {
  const std::vector<Record> cases{record("small", 80, {2}), record("medium", 800, {80}), record("near", 1500, {100}),
                                  record("large", 8000, {1000})};
  const Result warm = result_of({cases});
  const auto expect = [](const Standing& row, const char* level, double share) {
    EXPECT_EQ(row.memory_level, level);
    EXPECT_DOUBLE_EQ(row.roof_share.value(), share);
    EXPECT_EQ(row.roof_note.has_value(), share > 1);
  };
  expect(standing_of(warm, "small"), "L2", 0.5);
  expect(standing_of(warm, "medium"), "L3", 0.25);
  expect(standing_of(warm, "near"), "memory", 1.5);
  expect(standing_of(warm, "large"), "memory", 0.8);
  expect(standing_of(result_of({cases}, "cold"), "medium"), "memory", 1);
  EXPECT_EQ(warm.context.ceilings.at(0).roofs.at(2).kernel, "update");
}

std::vector<double> roofs_of(const Result& result) {
  std::vector<double> rates;
  for (const auto& roof : result.context.ceilings.at(0).roofs) rates.push_back(roof.bytes_per_second);
  return rates;
}

TEST(Roofs, ALevelsRateComesFromSizesWellInsideIt) {
  EXPECT_EQ(roofs_of(result_of({})), (std::vector<double>{80, 40, 10}));
  Machine small_l3;
  small_l3.caches[1].bytes = 300 << 20;
  small_l3.ceilings = {bandwidth("read", 64, 80), bandwidth("read", 128, 79), bandwidth("read", 256, 50),
                       bandwidth("read", 2048, 10)};
  EXPECT_EQ(roofs_of(result_of({}, "warm", small_l3)), (std::vector<double>{80, 50, 10}));
}

TEST(Roofs, ACachesRateIsNeverTheMemorysWhenSizesAreNotReported) {
  Machine silent{{}, {bandwidth("read", 1, 80), bandwidth("read", 32, 50), bandwidth("read", 256, 10)}};
  const Result result = result_of({{record("tuned", 2, {0.1})}}, "warm", silent);
  EXPECT_EQ(roofs_of(result), std::vector<double>{10});
  EXPECT_NE(standing_of(result, "tuned").roof_note.value().find("no cache sizes"), std::string::npos);
  silent.caches.push_back({"L2", 2 << 20});
  EXPECT_EQ(roofs_of(result_of({}, "warm", silent)), (std::vector<double>{80, 10}));
}

TEST(Roofs, ALaterProbeThatIsFasterRaisesTheRoof) {
  EXPECT_EQ(roofs_of(result_of({{bandwidth("read", 4096, 15), bandwidth("read", 512, 30)}})),
            (std::vector<double>{80, 40, 15}));
}

TEST(Results, AMatrixNameCannotSteerTheTerminal) {
  Record one = record("tuned", 8000, {1});
  one.matrix = "a\033[2J{}.mtx";
  const std::string table = result_table(result_of({{one}}));
  EXPECT_NE(table.find("a?[2J{}.mtx"), std::string::npos);
}

}  // namespace
}  // namespace sparsemark::detail
