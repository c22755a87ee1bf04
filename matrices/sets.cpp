#include "matrices/sets.hpp"

namespace sparsemark::detail {
namespace {

struct Member {
  const char* spec;
  bool takes_values = true;  ///< whether it has the options `shift` and `values`
};

struct Set {
  const char* name;
  const char* summary;
  std::vector<Member> members;
};

std::vector<Member> as_written(std::initializer_list<const char*> names) {
  std::vector<Member> members;
  for (const char* name : names) members.push_back({name, false});
  return members;
}

// Results are compared by SPEC and fingerprint: a changed member starts a new history.
const std::vector<Set>& sets() {
  static const std::vector<Set> table{
      {"set:core",
       "a 7-point grid in five sizes, and a mesh; every backend runs them by default",
       {{"stencil:points=7,n=10"},
        {"stencil:points=7,n=20"},
        {"stencil:points=7,n=40"},
        {"stencil:points=7,n=80"},
        {"stencil:points=7,n=140"},
        {"fem:nodes=150000"}}},
      {"set:regular",
       "a band and four stencils, each near 20 million entries",
       {{"banded:n=3e6,width=3"},
        {"stencil:points=5,n=2000"},
        {"stencil:points=7,n=140"},
        {"stencil:points=9,n=1500"},
        {"stencil:points=27,n=90"}}},
      {"set:irregular",
       "a mesh in two numberings, a circuit and two random graphs, each near 20 million entries",
       {{"fem:nodes=150000"},
        {"fem:nodes=150000,numbering=scattered"},
        {"circuit:n=4e6"},
        {"rmat:scale=20,degree=20", false},
        {"random:n=1e6,degree=20", false}}},
      {"set:regular-large",
       "set:regular near 100 million entries",
       {{"banded:n=14e6,width=3"},
        {"stencil:points=5,n=4500"},
        {"stencil:points=7,n=240"},
        {"stencil:points=9,n=3300"},
        {"stencil:points=27,n=155"}}},
      {"set:irregular-large",
       "set:irregular near 100 million entries",
       {{"fem:nodes=750000"},
        {"fem:nodes=750000,numbering=scattered"},
        {"circuit:n=2e7"},
        {"rmat:scale=22,degree=24", false},
        {"random:n=5e6,degree=20", false}}},
      {"set:solves-core", "3-D Poisson problems of 1,000 to 512,000 rows; every backend solves them by default",
       as_written({"poisson:dim=3,n=10", "poisson:dim=3,n=20", "poisson:dim=3,n=40", "poisson:dim=3,n=80"})},
      {"set:solves", "six unshifted positive definite problems of 200,000 to a million rows, for a CPU",
       as_written({"poisson:dim=2,n=1000", "poisson:dim=3,n=100", "poisson:dim=3,n=100,jump=1000",
                   "poisson:dim=3,n=100,anisotropy=100", "mesh:cells=500000,boundary=dirichlet", "elasticity:n=40"})},
      {"set:solves-large", "set:solves at 1.6 to 9 million rows, for a GPU",
       as_written({"poisson:dim=2,n=3000", "poisson:dim=3,n=200", "poisson:dim=3,n=200,jump=1000",
                   "poisson:dim=3,n=200,anisotropy=100", "mesh:cells=4e6,boundary=dirichlet", "elasticity:n=80"})},
      {"set:reference", "two small stiffness matrices and a large circuit from the collection, all positive definite",
       as_written({"HB/bcsstk14", "HB/bcsstk18", "AMD/G3_circuit"})},
      {"set:spmv-papers", "twelve collection matrices common in SpMV papers, of 1 to 12 million entries",
       as_written({"Williams/pdb1HYS", "Williams/consph", "Williams/cant", "Boeing/pwtk", "Bova/rma10", "DNVS/shipsec1",
                   "Williams/mac_econ_fwd500", "Williams/mc2depi", "Williams/cop20k_A", "Hamm/scircuit",
                   "Williams/webbase-1M", "Mittelmann/rail4284"})},
      {"set:cg-papers", "twelve positive definite collection matrices common in CG papers, of 4 to 117 million entries",
       as_written({"Wissgott/parabolic_fem", "GHS_psdef/apache2", "McRae/ecology2", "CEMW/tmt_sym", "AMD/G3_circuit",
                   "Schmid/thermal2", "Schenk_AFE/af_shell3", "GHS_psdef/ldoor", "Janna/Hook_1498", "Janna/Serena",
                   "GHS_psdef/audikw_1", "Janna/Flan_1565"})},
  };
  return table;
}

}  // namespace

std::vector<std::string> set_members(const std::string& name, SetValues values) {
  const std::string option = values == SetValues::positive_definite ? ",shift=0.001" : ",values=unsymmetric";
  std::vector<std::string> specs;
  for (const auto& set : sets()) {
    if (name != set.name) continue;
    for (const auto& member : set.members) specs.push_back(member.spec + (member.takes_values ? option : ""));
  }
  return specs;
}

bool is_in_a_set(const std::string& spec) {
  for (const auto& set : sets()) {
    for (const auto& member : set.members) {
      if (spec == member.spec) return true;
    }
  }
  return false;
}

std::vector<NamedSet> named_sets() {
  std::vector<NamedSet> names;
  for (const auto& set : sets()) names.push_back({set.name, set.summary});
  return names;
}

}  // namespace sparsemark::detail
