// Triplets, edge lists, hypre's IJ, Octave's text and AmgX's Matrix Market.

#include <fmt/format.h>

#include "tests/matrices/saved_files.hpp"

namespace sparsemark::detail {
namespace {

using Vector = HostArray<double>;

TEST(Triplets, RandomFilesReadTheSameInEveryStyle) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto pick = [&](const Specs& choices) { return choices[random() % choices.size()]; };
    const int rows = 3 + random() % 9, cols = 3 + random() % 9, base = random() % 2;
    const bool edges = trial % 3 == 0;
    Entries expected = random_entries(random, rows, cols);
    const auto gap = pick({" ", "\t", ",", ", ", ";", "  |  "}), end = pick({"\n", "\r\n", "\r", " \n\n"});
    auto text =
        pick({"", "\xEF\xBB\xBF"}) + pick({"", "Matrix 12" + end, fmt::format("# saved{0}7 x 7 matrix{0}", end)});
    text += pick({"", fmt::format("\"Row\"{0}\"Col\"{1}{2}", gap, edges ? "" : gap + "A", end)});
    text += pick({"", fmt::format("{1}{0}{2}{0}{3}{4}", gap, rows, cols, expected.size(), end)});
    for (auto& [at, value] : expected) {
      value = edges ? 1 : value / 8;
      text += fmt::format("{1}{0}{2}", gap, at.first + base, at.second + base);
      text += (edges ? "" : fmt::format("{}{:E}", gap, value)) + end;
    }
    ASSERT_EQ(Saved(text).entries(), expected) << text;
  }
}

TEST(Triplets, NamesSayWhichColumnIsWhich) {
  for (const char* text : {"col row val\n2 1 0.5\n1 1 3\n", ",row,col,data\n0,0,1,0.5\n1,0,0,3\n",
                           "# value,i,j\n0.5,1,2\n3,1,1\n", "i;j;v\n1;2;0,5\n1;1;3\n;;\n"}) {
    EXPECT_EQ(Saved(text).entries(), (Entries{{{0, 0}, 3}, {{0, 1}, 0.5}})) << text;
  }
}

TEST(Triplets, TheShapeIsDeclaredOrTheLeastThatFits) {
  EXPECT_EQ(Saved("1 1 1\n2 5 1\n").shape(), std::pair(2, 5));
  EXPECT_EQ(Saved("1 1 1\n2 5 1\n").shape("rows=6, cols=7, base=1"), std::pair(6, 7));
  EXPECT_EQ(Saved("4 5\n0 0 1.5\n").shape(), std::pair(4, 5));
  EXPECT_EQ(Saved("0 1\n0 4\n").shape(), std::pair(5, 5));
  EXPECT_EQ(Saved("# Nodes: 9 Edges: 2\n0 1\n0 4\n").shape(), std::pair(9, 9));
  EXPECT_EQ(Saved("# Nodes: 3 Edges: 2\n0 1\n0 40\n").shape(), std::pair(41, 41));
  EXPECT_EQ(Saved("1 2\n2 3\n3 4\n4 1\n").entries("symmetry=symmetric").size(), 8);
}

TEST(Triplets, ADoubtNamesTheOptionsThatSettleIt) {
  for (const char* text : {"2 2 0.5\n", "3 3 1\n2 2 0.5\n"}) {
    const Saved file(text);
    EXPECT_HOLDS(file.error(), "choose with " + file.spec("base=0") + " or " + file.spec("base=1"));
    EXPECT_EQ(file.entries("base=0"), (Entries{{{2, 2}, 0.5}}));
    EXPECT_EQ(file.entries("Base=1"), (Entries{{{1, 1}, 0.5}}));
  }
  const Saved cut("2 2 4\n1 1 0.5\n");
  EXPECT_HOLDS(cut.error(), "a:1: this could be an entry or the sizes");
  EXPECT_HOLDS(cut.error("sizes=yes"), "a:1: 4 entries declared, 1 found");
  EXPECT_EQ(cut.entries("sizes=no"), (Entries{{{0, 0}, 0.5}, {{1, 1}, 4}}));
  EXPECT_EQ(Saved("1 1 6\n", "a.mtx").entries("format=triplets"), (Entries{{{0, 0}, 6}}));
  EXPECT_EQ(Saved("2 3\n1 2 3\n0 1 3\n0 0 1\n").entries(), (Entries{{{0, 0}, 1}, {{1, 0}, 2}, {{1, 1}, 3}}));
}

TEST(Triplets, ErrorsNameTheLineAndCause) {
  const std::map<std::string, std::string> cases{
      {"1 1 1.5\n\n2 2 x\n", "a:3: 'x' is not a number"},
      {"1 1 not known\n2 2 1\n", "a:1: "},
      {"1 1 NaN\n2 2 1\n", "a:1: 'NaN' is not a finite double"},
      {"1 1 1.5\n2 2\n3 3 1\n", "a:2: expected a line of ROW COLUMN VALUE, found '2 2'"},
      {"row,col,value\n1,1,\n2,1,\n2,2,\n", "a:3: expected a line of ROW COLUMN VALUE"},
      {"1 1 1.5\n2 2 1,5\n", "a:2: '1,5' is not a number (use a decimal point"},
      {"1 1 1.5\n-2 2 1\n", "a:2: row '-2' is not a whole number"},
      {"2 2\n0 0 1.5\n1 2 1\n1 1 1\n", "a:3: column 2 is not from 0 to 1"}};
  for (const auto& [text, cause] : cases) EXPECT_HOLDS(Saved(text).error(), cause);
}

TEST(FileOptions, AreCheckedAndWorkWhereverASpecDoes) {
  const Saved file("2 2 0.5\n");
  EXPECT_HOLDS(file.error("origin=1"), "unknown option 'origin'; the options are variable, format, base");
  EXPECT_HOLDS(file.error("variable=A"), "the option variable does not apply to triplets");
  EXPECT_HOLDS(Saved(general("1 1 0\n")).error("base=0"), "the option base does not apply");
  const auto tiled = "tile:of=" + file.spec("base=1,rows=3") + ",copies=2";
  EXPECT_EQ(load_matrix(tiled).rows, 6);
  EXPECT_EQ(files_of(tiled), Specs{file.spec()});
  EXPECT_EQ(Saved("1 1 2\n", "a:base=0").entries(), (Entries{{{0, 0}, 2}}));
}

TEST(TextFormats, MayHaveATitleAndBeUtf16) {
  for (const std::string& body :
       {general("1 1 1\n1 1 7\n"), std::string("1 1\n7\n0 1\n0\n"), std::string("0 0 0 0\n0 0 7\n"),
        std::string("# NAME: A\n\n# Type: Sparse Matrix\n# nnz: 1\n# rows: 1\n# columns: 1\n1,1,7\n")}) {
    const std::string text = "My matrix, run 3\r\n\r\n" + body;
    const std::vector<double> characters(text.begin(), text.end());
    for (const auto& bytes :
         {text, "\xFF\xFE" + packed<std::uint16_t>(characters), "\xFE\xFF" + packed<std::uint16_t>(characters, true)}) {
      EXPECT_EQ(Saved(bytes).entries(), (Entries{{{0, 0}, 7}})) << body;
    }
  }
  for (const char* text : {"b\n1.5\n2\n3\n", "1.5,2,3", "1,5;2;3\n", "\"1.5\"\n\"2\"\n\"3\"\n", "1.5,2\n3\n"}) {
    EXPECT_EQ(Saved(text).vector(), (Vector{1.5, 2, 3})) << text;
  }
  EXPECT_EQ(Saved("1 2 3\n4 5 6\n").vector().size(), 6);
}

TEST(Hypre, RandomPartsMakeTheWholeMatrix) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const int n = 9, base = trial % 2, ranks = 1 + trial % 4;
    const Entries expected = random_entries(random, n, n);
    std::vector<int> starts{0, n};
    for (int cut = 1; cut < ranks; ++cut) starts.push_back(random() % (n + 1));
    std::sort(starts.begin(), starts.end());
    const ScratchFolder folder;
    Specs parts;
    for (int rank = 0; rank < ranks; ++rank) {
      const auto range = fmt::format("{} {}", starts[rank] + base, starts[rank + 1] - 1 + base);
      std::string matrix = fmt::format("{0} {0}\n", range), vector = range + "\n";
      for (const auto& [at, value] : expected) {
        if (at.first < starts[rank] || at.first >= starts[rank + 1]) continue;
        matrix += fmt::format("{} {} {:.14e}\n", at.first + base, at.second + base, value);
      }
      for (int i = starts[rank]; i < starts[rank + 1]; ++i) vector += fmt::format("{} {}\n", i + base, i);
      parts.push_back(folder.path(fmt::format("IJ.A.{:05}", rank)));
      folder.add(fmt::format("IJ.A.{:05}", rank), matrix);
      folder.add(fmt::format("IJ.b.{:05}", rank), vector);
    }
    for (const auto& spec : {parts[0], parts.back(), folder.path("IJ.A"), folder.path()}) {
      EXPECT_EQ(entries_of(load_matrix(spec)), expected);
      EXPECT_EQ(files_of(spec), parts);
    }
    EXPECT_EQ(read_vector(folder.path("IJ.b")), (Vector{0, 1, 2, 3, 4, 5, 6, 7, 8}));
  }
}

TEST(Hypre, AMissingOrStalePartIsNamed) {
  const ScratchFolder folder;
  folder.add("A.00000", "0 0 0 0\n0 0 2\n0 2 1\n");
  EXPECT_HOLDS(load_error(folder.path("A")), "A.00000:3: column 2 is not among the columns 0 to 0");
  folder.add("A.00002", "2 2 2 2\n2 2 2\n");
  EXPECT_HOLDS(load_error(folder.path("A")), "A.00001 is missing");
  folder.add("A.00001", "1 2 1 2\n1 1 2\n");
  EXPECT_HOLDS(load_error(folder.path("A")), "A.00002:1: this part's rows start at 2, but");
}

std::string octave(const char* name, const char* type, const char* rest) {
  return fmt::format("# name: {}\n# type: {}\n{}\n\n\n", name, type, rest);
}

TEST(Octave, ReadsEachTypeOfMatrix) {
  const Entries expected{{{0, 1}, 1}, {{1, 2}, 1}, {{2, 0}, 1}};
  for (const auto& [type, rest] : std::map<std::string, const char*>{
           {"global sparse bool matrix", "# nnz: 3\n# rows: 3\n# columns: 3\n3 1 1\n1 2 1\n2 3 1"},
           {"float matrix", "# rows: 3\n# columns: 3\n 0 1 0\n 0 0 1\n 1 0 0"},
           {"int32 matrix", "# ndims: 2\n 3 3\n 0\n 0\n 1\n 1\n 0\n 0\n 0\n 1\n 0"},
           {"permutation matrix", "# size: 3\n# orient: c\n3\n1\n2"}}) {
    EXPECT_EQ(Saved(octave("A", type.c_str(), rest)).entries(), expected) << type;
  }
}

TEST(Octave, ChoosesAmongVariables) {
  const char* diagonal = "# rows: 2\n# columns: 2\n4\n5";
  const Saved file(octave("s", "scalar struct", "# ndims: 2\n 1 1\n# length: 3") +
                   octave("title", "string", "# elements: 1\n# length: 3\n1 2") +
                   octave("K", "diagonal matrix", diagonal) + octave("b", "matrix", "# rows: 1\n# columns: 2\n 7 0") +
                   octave("M", "diagonal matrix", diagonal) +
                   octave("x", "matrix", "# rows: 2\n# columns: 1\n NaN\n 1"));
  EXPECT_HOLDS(file.error(),
               "holds 2 matrices: 's.K' (2 x 2), 'M' (2 x 2); choose one with " + file.spec("variable=NAME"));
  EXPECT_HOLDS(file.error("variable=Q"), "has no matrix or vector called 'Q'");
  EXPECT_EQ(file.entries("variable=k"), (Entries{{{0, 0}, 4}, {{1, 1}, 5}}));
  EXPECT_EQ(file.b("variable=s.K"), (Vector{7, 0}));
  EXPECT_FALSE(file.b("variable=M"));
  EXPECT_EQ(file.vector(), (Vector{7, 0}));
  EXPECT_HOLDS(file.error("variable=x"), "'NaN' is not a finite double");
}

TEST(Octave, ARangeIsAVector) {
  for (const auto& [range, b] : std::map<std::string, Vector>{{"1 8 2", {1, 3, 5, 7}},
                                                              {"3 0 -1", {3, 2, 1, 0}},
                                                              {"0 0.29999999999999999 0.1", {0, 0.1, 0.2, 0.3}},
                                                              {"-1 4 -0", {-1, -1, -1, -1}}}) {
    const Saved file(octave("A", "diagonal matrix", "# rows: 4\n# columns: 4\n1\n2\n3\n4") +
                     octave("endless", "range", "# base, limit, increment\n0 1e300 1") +
                     octave("b", "double_range", ("# base, limit, increment\n" + range).c_str()));
    EXPECT_EQ(file.b(), b) << range;
  }
}

TEST(Octave, ErrorsNameTheLineAndCause) {
  const auto error = [](const char* type, const char* rest) { return Saved(octave("A", type, rest)).error(); };
  EXPECT_HOLDS(error("sparse matrix", "# nnz: 2\n# rows: 2\n# columns: 2\n1 1 1"), "a:1: 2 entries declared, 1 found");
  EXPECT_HOLDS(error("sparse matrix", "# nnz: 1\n# rows: 2\n# columns: 2\n3 1 1"), "a:6: row '3'");
  EXPECT_HOLDS(error("matrix", "# rows: 2000000\n# columns: 2000000\n1"), "more than a file of");
  EXPECT_HOLDS(error("matrix", "# rows: 1\n# columns: 2\n1 2 3"), "a:5: the variable has more numbers");
  EXPECT_HOLDS(error("sparse complex matrix", "# nnz: 1\n# rows: 2\n# columns: 2\n1 1 (1,2)"), "unsupported");
}

TEST(Amgx, ReadsWhatIsAppended) {
  for (const char* body : {"%%AMGX rhs\n2 2 3\n1 1 4\n2 1 -1\n2 2 5\n7\n8\n",
                           "%%NVAMG 1 1 sorted rhs solution\n2 2 3\n1 1 4\n\n2 1 -1\n2 2 5\n2\n7\n8\n2\n0\n0",
                           "%%amgx base0 diagonal rhs\r\n2 2 1\r\n1 0 -1\r\n4\r\n5\r\n2\r\n7 8\r\n"}) {
    const Saved file(general(body));
    EXPECT_EQ(file.entries(), (Entries{{{0, 0}, 4}, {{1, 0}, -1}, {{1, 1}, 5}})) << body;
    EXPECT_EQ(file.b(), (Vector{7, 8}));
    EXPECT_EQ(file.vector(), (Vector{7, 8}));
    EXPECT_EQ(bundled_right_hand_side(file.spec()), (Vector{7, 8}));
  }
  EXPECT_EQ(Saved(general("%%AMGX 2 2 diagonal\n2 2 0\n1 2 3 4\n")).entries().at({1, 0}), 3);
  EXPECT_FALSE(Saved(general("1 1 0\n")).b());
  EXPECT_FALSE(embedded_right_hand_side("poisson:n=2"));
  EXPECT_HOLDS(Saved(general("%%AMGX rhs\n2 2 1\n1 1 4\n7\n")).error(), "a:5: AmgX's comment calls for 2 numbers");
  EXPECT_HOLDS(Saved(general("%%AMGX rhs\n2 2 1\n1 1 4\n3\n7\n8\n")).error(), "a:5: a vector after the entries has");
}

TEST(Amgx, TheEntriesMayEndInAnyBlock) {
  constexpr int n = 150'000;
  std::string text = general(fmt::format("%%AMGX rhs\n{0} {0} {0}\n", n));
  for (int i = 1; i <= n; ++i) text += fmt::format("{0} {0} 2\n", i);
  for (int i = 1; i <= n; ++i) text += fmt::format("{}.125\n", i);
  EXPECT_EQ(Saved(text).b().value().back(), n + 0.125);
  EXPECT_HOLDS(Saved(text + "x\n").error(), "a:300004: 'x' is not a number");
}

}  // namespace
}  // namespace sparsemark::detail
