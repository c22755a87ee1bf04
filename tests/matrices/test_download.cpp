#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "matrices/collection.hpp"
#include "tests/matrices/collection_fixture.hpp"

namespace sparsemark::detail {
namespace {

class Download : public Collection {
 protected:
  static std::string fetch_error(const std::string& spec) {
    return error_of([&] { fetch_spec(spec); });
  }

  /// Starts a process that loads Lab/Beam, with its standard error sent to `messages`.
  static pid_t start_loader(const char* messages = "/dev/null") {
    std::string program = SPARSEMARK_LOADER, spec = "Lab/Beam";
    std::array<char*, 3> arguments{program.data(), spec.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages, O_WRONLY | O_NOCTTY, 0);
    pid_t process = 0;
    if (posix_spawn(&process, program.c_str(), &actions, nullptr, arguments.data(), environ) != 0) std::abort();
    posix_spawn_file_actions_destroy(&actions);
    return process;
  }

  static int status_of(pid_t process) {
    int status = -1;
    waitpid(process, &status, 0);
    return status;
  }
};

TEST_F(Download, AMissingFileIsNotRetried) {
  const auto message = fetch_error("Lab/wide");
  EXPECT_HOLDS(message, "wrong Lab/wide: cannot download " + server.url() + "/MM/Lab/wide.tar.gz: ");
  EXPECT_HOLDS(message, "404");
  EXPECT_EQ(server.requests("MM/Lab/wide.tar.gz"), 1);
  EXPECT_EQ(cached(), only_index);
}

TEST_F(Download, PassingFaultsAreRetried) {
  server.spoil(index, {Fault::cut_unannounced});
  server.spoil(beam, {Fault::cut, Fault::busy});
  EXPECT_EQ(entries_of(load_matrix("Lab/Beam")), beam_entries);
  EXPECT_EQ(server.requests(index), 2);
  EXPECT_EQ(server.requests(beam), 3);
}

TEST_F(Download, ASilentServerTimesOut) {
  setenv("SPARSEMARK_COLLECTION_TIMEOUT", "1", 1);
  server.spoil(beam, {Fault::silent});
  EXPECT_EQ(fetch_error("Lab/Beam"), "no error");
  EXPECT_GE(server.requests(beam), 2);
}

TEST_F(Download, ACutDownloadIsNeverCached) {
  server.spoil(beam, {Fault::cut, Fault::cut, Fault::cut_unannounced, Fault::cut_unannounced});
  EXPECT_HOLDS(fetch_error("Lab/Beam"), "(4 attempts)");
  EXPECT_EQ(cached(), only_index);
  EXPECT_EQ(entries_of(load_matrix("Lab/Beam")), beam_entries);
}

TEST_F(Download, AMatrixThatDiffersFromTheIndexIsNeverCached) {
  served.add(beam, pack({{"Beam/Beam.mtx", general("2 2 2\n1 1 4\n2 2 3\n")}}));
  EXPECT_HOLDS(fetch_error("Lab/Beam"),
               "what arrived(Beam/Beam.mtx): is 2 x 2 with 2 entries, but the index says 2 x 2 with 4");
  EXPECT_EQ(cached(), only_index);
}

TEST_F(Download, TwoProcessesShareOneDownload) {
  server.spoil(index, {Fault::slow});
  server.spoil(beam, {Fault::slow});
  for (const pid_t process : {start_loader(), start_loader()}) EXPECT_EQ(status_of(process), 0);
  EXPECT_EQ(server.requests(index), 1);
  EXPECT_EQ(server.requests(beam), 1);
}

TEST_F(Download, AKilledProcessLeavesNoLockAndNothingCached) {
  server.spoil(beam, {Fault::silent});
  const pid_t process = start_loader();
  while (server.requests(beam) == 0) {
    ASSERT_EQ(waitpid(process, nullptr, WNOHANG), 0);
    usleep(1000);
  }
  kill(process, SIGKILL);
  EXPECT_NE(status_of(process), 0);
  EXPECT_EQ(collection_sha256("Lab/Beam"), "");
  EXPECT_EQ(entries_of(load_matrix("Lab/Beam")), beam_entries);
  EXPECT_EQ(cached().size(), 4);
}

TEST_F(Download, OnlyATerminalGetsAProgressBar) {
  const ScratchFile log("");
  EXPECT_EQ(status_of(start_loader(log.path().c_str())), 0);
  EXPECT_EQ(contents_of(log.path()), "");

  std::filesystem::remove(cache.path(beam));
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  EXPECT_EQ(status_of(start_loader(ptsname(terminal))), 0);
  std::string shown;
  for (char c = 0; read(terminal, &c, 1) == 1;) shown += c;
  close(terminal);
  EXPECT_HOLDS(shown, "\rLab/Beam [####################]");
}

TEST_F(Download, ThePublicArchivesAgreeWithTheirIndex) {
  if (test_data().empty()) GTEST_SKIP() << "SPARSEMARK_TEST_DATA is not set";
  LoopbackServer copy(test_data() + "/collection");
  use(copy);
  const std::map<std::string, int> entries{{"Bates/Chem97Zt", 62044},   {"Bates/Chem97ZtZ", 7361},
                                           {"DRIVCAV/cavity14", 76367}, {"HB/1138_bus", 4054},
                                           {"HB/well1033", 4732},       {"Pajek/Journals", 12068}};
  for (const auto& [name, count] : entries) EXPECT_EQ(load_matrix(name).entries(), count) << name;
  EXPECT_EQ(fetch_error("Bai/dwg961b"), "no error");  // Complex, and so fetched but not read.
  EXPECT_EQ(list_collection("").size(), 2893);
  EXPECT_EQ(list_collection("spd=yes").size(), 235);
}

}  // namespace
}  // namespace sparsemark::detail
