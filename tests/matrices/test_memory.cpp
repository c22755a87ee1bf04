#include <cmath>

#include "matrices/support/limits.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

double limit_of(const std::string& membership, const std::vector<std::pair<std::string, std::string>>& files) {
  const ScratchFolder folder;
  folder.add("cgroup", membership);
  for (const auto& [name, contents] : files) folder.add("mounts/" + name, contents);
  return cgroup_memory_limit(folder.path("cgroup"), folder.path("mounts"));
}

TEST(MemoryLimit, IsTheLeastAboveTheProcessInVersion2) {
  EXPECT_EQ(limit_of("0::/slurmstepd.scope/job_7/step_0/task_0\n",
                     {{"slurmstepd.scope/job_7/step_0/task_0/memory.max", "max\n"},
                      {"slurmstepd.scope/job_7/step_0/memory.max", "9000\n"},
                      {"slurmstepd.scope/job_7/memory.max", "4096\n"},
                      {"slurmstepd.scope/job_8/memory.max", "1\n"}}),
            4096);
}

TEST(MemoryLimit, IsTheMemoryControllersInVersion1) {
  EXPECT_EQ(limit_of("5:cpu,cpuacct:/other\n4:memory:/slurm/uid_1/job_7/step_0\n0::/\n",
                     {{"memory/memory.limit_in_bytes", "9223372036854771712\n"},
                      {"memory/other/memory.limit_in_bytes", "1\n"},
                      {"memory/slurm/uid_1/job_7/memory.limit_in_bytes", "8192\n"}}),
            8192);
}

TEST(MemoryLimit, IsFoundInAContainerThatShowsOnlyItsOwnGroup) {
  EXPECT_EQ(limit_of("4:memory:/docker/abc\n", {{"memory/memory.limit_in_bytes", "2048\n"}}), 2048);
  EXPECT_EQ(limit_of("0::/\n", {{"memory.max", "1024\n"}}), 1024);
  EXPECT_TRUE(std::isinf(limit_of("0::/\n", {{"memory.max", "max\n"}})));
}

}  // namespace
}  // namespace sparsemark::detail
