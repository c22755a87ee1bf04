#include <vector>

#include "matrices/describe.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

TEST(Spec, OptionsMayBeTypedLoosely) {
  const auto expected = fingerprint(load_matrix("banded:n=1000,width=2,values=unsymmetric"));
  for (const char* spec :
       {"Banded:N=1e3, Width=2, VALUES=Unsymmetric", " banded: values = unsymmetric,width=2.0,n=+1000,"}) {
    EXPECT_EQ(fingerprint(load_matrix(spec)), expected) << spec;
    EXPECT_EQ(expand(spec), Specs{spec});
  }
}

TEST(Spec, MistakesAreSeenWithoutLoadingAndSayWhatIsValid) {
  const std::map<std::string, std::string> cases{
      {"bandit:n=5", "no such file or generator; the generators are banded, stencil, fem, circuit, rmat, random, tile"},
      {"set:all", "unknown set; the sets are set:core, set:regular"},
      {"banded:size=5", "unknown option 'size'; the options are n, width, shift, values, seed"},
      {"rmat:values=unsymmetric", "unknown option 'values'"},
      {"banded:n=5,N=6", "n is given twice"},
      {"banded:5", "expected KEY=VALUE, found '5';"},
      {"banded:n=1,000", "expected KEY=VALUE, found '000' (write numbers without commas)"},
      {"banded:n=", "n must be a whole number"},
      {"banded:n=2.5", "n must be a whole number"},
      {"banded:n=3e9", "n must be a whole number from 1 to 2147483647, not '3e9'"},
      {"stencil:points=7,n=1291", "n must be a whole number from 1 to 1290"},
      {"stencil:points=6", "points must be one of"},
      {"fem:numbering=rcm", "numbering must be one of natural, scattered, not 'rcm'"},
      {"circuit:shift=0", "shift must be a number from"},
      {"circuit:shift=nan", "shift must be a number from"},
      {"missing.mtx", "no such file"},
      {"runs/12:30/a.mtx", "no such file"}};
  for (const auto& mistake : cases) {
    EXPECT_HOLDS(error_of([&] { expand(mistake.first); }), "wrong " + mistake.first + ": " + mistake.second);
  }
  EXPECT_HOLDS(load_error(""), "SPEC is empty");
}

TEST(Spec, ASizePastTheMemoryIsUnsupported) {
  for (const std::string spec : {"banded:n=2e9,width=1e9", "rmat:scale=30,degree=1e9", "random:n=2e9,degree=2e9"}) {
    EXPECT_HOLDS(load_error(spec), "unsupported " + spec);
    EXPECT_HOLDS(load_error(spec), "GB of memory");
  }
}

TEST(Spec, GeneratedSetsExpandToValidSpecs) {
  for (const char* set : {"set:regular", "set:irregular", "set:regular-large", "set:irregular-large"}) {
    for (const auto values : {SetValues::positive_definite, SetValues::unsymmetric}) {
      const auto members = expand_spec(set, values);
      ASSERT_EQ(members.size(), 5) << set;
      for (const auto& member : members) EXPECT_EQ(expand(member), Specs{member});
      EXPECT_HOLDS(members[0], values == SetValues::unsymmetric ? ",values=unsymmetric" : ",shift=");
    }
    EXPECT_HOLDS(load_error(set), "names 5 matrices");
  }
  EXPECT_EQ(expand("SET: Regular"), expand("set:regular"));
}

TEST(Spec, HelpExamplesAndBareNamesAreValid) {
  for (const auto& help : generator_help()) {
    const auto name = help.example.substr(0, help.example.find(':'));
    if (name == "tile") continue;  // Its example names a file of the user's.
    EXPECT_EQ(expand(help.example), Specs{help.example});
    EXPECT_EQ(expand(name), Specs{name});
  }
}

}  // namespace
}  // namespace sparsemark::detail
