#include "matrices/read/formats.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "matrices/generate/values.hpp"
#include "matrices/read/compressed_lines.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/rows.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max() / 4;

struct Header {
  std::int64_t line = 0;
  std::int64_t vertices = 0;
  std::int64_t edges = 0;
  std::int64_t leading = 0;  ///< the size and weights before a vertex's neighbours
  bool edge_weights = false;
};

/// The next line that is no comment, up to any comment at its end. An empty one is a vertex without neighbours.
std::optional<std::string_view> next_record(TextFile& file) {
  while (const auto line = file.next_raw_line()) {
    const auto text = trimmed(*line);
    if (text.empty() || text[0] != '%') return trimmed(text.substr(0, text.find('%')));
  }
  return std::nullopt;
}

std::int64_t whole(const TextFile& file, const char* what, std::string_view word, std::int64_t least,
                   std::int64_t most) {
  if (word.empty()) file.fail(file.line(), fmt::format("the line ends where its {} is due", what));
  const auto number = parse_whole(word);
  if (!number || *number < least || *number > most) file.fail(file.line(), why_not_whole(what, word, least, most));
  return *number;
}

Header read_header(TextFile& file) {
  auto line = next_record(file);
  while (line && line->empty()) line = next_record(file);
  const auto words = split_words(line.value_or(""));
  if (words.size() < 2 || words.size() > 4)
    file.fail(file.line(), "a METIS graph starts 'vertices edges [fmt [ncon]]'");
  Header header{file.line(), whole(file, "vertex count", words[0], 0, any),
                whole(file, "edge count", words[1], 0, any)};
  const auto format = words.size() > 2 ? whole(file, "fmt", words[2], 0, 111) : 0;
  if (format % 10 > 1 || format / 10 % 10 > 1) file.fail(file.line(), "each digit of fmt is 0 or 1");
  const auto weights = words.size() > 3 ? whole(file, "ncon", words[3], 0, max_dimension) : 0;
  const bool vertex_weights = format / 10 % 10 == 1;
  if (weights > 0 && !vertex_weights) file.fail(file.line(), "ncon is given, but fmt has no vertex weights");
  header.leading = format / 100 + (vertex_weights ? std::max<std::int64_t>(weights, 1) : 0);
  header.edge_weights = format % 10 == 1;
  return header;
}

void read_vertex(const TextFile& file, const Header& header, std::string_view line, CompressedLines& rows) {
  const auto vertex = static_cast<std::int64_t>(rows.starts.size());  // from 1
  for (std::int64_t i = 0; i < header.leading; ++i) whole(file, "vertex weight", take_word(line), 0, any);
  rows.indices.push_back(vertex - 1);
  for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
    const auto neighbour = whole(file, "neighbour", word, 1, header.vertices);
    if (neighbour == vertex) file.fail(file.line(), fmt::format("vertex {} lists itself", vertex));
    rows.indices.push_back(neighbour - 1);
    if (header.edge_weights) whole(file, "edge weight", take_word(line), 0, any);
  }
  rows.starts.push_back(static_cast<std::int64_t>(rows.indices.size()));
}

/// Each value is the number of times that its entry was listed.
void require_each_edge_twice(const TextFile& file, const HostMatrix& graph, const std::vector<std::int64_t>& lines) {
  for_each_index(graph.rows, [&](std::int64_t row) {
    for (auto k = graph.offsets[row]; k < graph.offsets[row + 1]; ++k) {
      const bool repeated = graph.values[k] > 1;
      if (!repeated && find_entry(graph, graph.columns[k], row) != nullptr) continue;
      file.fail(lines[row], fmt::format("vertex {} lists {}{}", row + 1, graph.columns[k] + 1,
                                        repeated ? " twice" : ", which does not list it"));
    }
  });
}

}  // namespace

bool has_metis_name(const std::string& path) {
  std::filesystem::path name = lower_case(path);
  while (is_packed_extension(name.extension())) name.replace_extension();
  return name.extension() == ".graph" || name.extension() == ".mgraph" || name.extension() == ".metis";
}

HostMatrix read_metis(TextFile& file) {
  const Header header = read_header(file);
  file.require_length(header.line, 2.0 * header.edges, 2);
  require_room(file.place(header.line), header.vertices, header.vertices, 2.0 * header.edges + header.vertices,
               assembled_entry_bytes);
  CompressedLines rows{false, {0}, {}, {}};
  std::vector<std::int64_t> lines;
  for (std::int64_t vertex = 0; vertex < header.vertices; ++vertex) {
    const auto line = next_record(file);
    // Editors drop empty lines at the end, so only a graph that lacks edges is cut short.
    if (!line && (header.leading > 0 || static_cast<std::int64_t>(rows.indices.size()) - vertex < 2 * header.edges)) {
      file.fail(file.line(), fmt::format("the file ends after {} of its {} vertices", vertex, header.vertices));
    }
    read_vertex(file, header, line.value_or(""), rows);
    lines.push_back(file.line());
  }
  while (const auto line = next_record(file)) {
    if (line->empty()) continue;
    file.fail(file.line(), fmt::format("more than {} vertices; an empty line counts as one", header.vertices));
  }

  HostMatrix graph = assemble_lines(header.vertices, header.vertices, std::move(rows), Symmetry::general);
  require_each_edge_twice(file, graph, lines);
  if (const auto edges = (graph.entries() - graph.rows) / 2; edges != header.edges) {
    file.fail(header.line, fmt::format("{} edges declared, but {} listed", header.edges, edges));
  }
  fill_mesh_values(graph);
  return graph;
}

}  // namespace sparsemark::detail
