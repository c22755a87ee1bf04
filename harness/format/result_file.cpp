#include "harness/format/result_file.hpp"

#include <fmt/format.h>
#include <cstring>
#include <filesystem>
#include <utility>

#include "harness/format/json.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

constexpr double microseconds = 1e6;

/// Google Benchmark's fields, then ours.
Json common_fields(const Row& row, std::size_t family, const std::string& backend) {
  Json json = {{"name", row.name()},     {"family_index", family},  {"per_family_instance_index", 0},
               {"run_name", row.name()}, {"run_type", "iteration"}, {"repetitions", row.samples.size()},
               {"threads", 1},           {"backend", backend},      {"verified", row.ok()}};
  json.update(encoded<Record>(row));
  for (const char* apart : {"message", "plot", "trace", "energy", "samples"}) json.erase(apart);
  return json;
}

/// As Google Benchmark's own error rows, since its compare.py needs these fields. That pairs only rows of one unit, so
/// it never takes this zero for a speed-up over a measured row.
Json untimed(Json json, const Row& row) {
  for_each_field(row.work, [&](const std::string& name, double /*value*/) { json.erase(name); });
  for (const char* unmeasured : {"setup_seconds", "error"}) json.erase(unmeasured);
  const bool skipped = row.status == Status::skipped;
  json.update({{"iterations", 0}, {"real_time", 0}, {"cpu_time", 0}, {"time_unit", "ns"}});
  json[skipped ? "skipped" : "error_occurred"] = true;
  json[skipped ? "skip_message" : "error_message"] = row.message;
  return json;
}

Json timed(Json json, const Sample& sample) {
  json.update({{"iterations", sample.operations},
               {"real_time", sample.seconds * microseconds},
               {"cpu_time", sample.cpu_seconds * microseconds},
               {"time_unit", "us"}});
  return json;
}

Json median_of(const Json& common, const Row& row) {
  const double median = row.seconds();
  Json json =
      timed(common, {static_cast<std::int64_t>(row.samples.size()), median, row.quantile(0.5, &Sample::cpu_seconds)});
  json.update({{"name", row.name() + "_median"},
               {"run_type", "aggregate"},
               {"aggregate_name", "median"},
               {"aggregate_unit", "time"},
               {"spread", row.spread()},
               {"bytes_per_second", row.work.effective_bytes / median},
               {"moved_bytes_per_second", row.work.moved_bytes / median},
               {"flops_per_second", row.work.flops / median}});
  json.update(encoded(row.trace));
  json.update(encoded(row.standing));
  if (row.energy) json["energy"] = encoded(*row.energy);
  for (const auto& [name, value] : row.figures) {
    json[name] = value == std::floor(value) && value < 1e15 ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }
  return json;
}

Result result_in(const Json& json) {
  Result result{decoded<Context>(json.at("context")), {}};
  std::vector<Sample> samples;
  for (const Json& line : json.at("benchmarks")) {
    if (line.contains("repetition_index")) {
      samples.push_back({line.at("iterations"), line.at("real_time").get<double>() / microseconds,
                         line.at("cpu_time").get<double>() / microseconds, line.at("process")});
      continue;
    }
    Row row{decoded<Record>(line), decoded<Standing>(line)};
    row.samples = std::exchange(samples, {});
    row.message = line.value("skip_message", line.value("error_message", ""));
    if (!row.ok() || !row.samples.empty()) result.rows.push_back(std::move(row));
  }
  return result;
}

void require_same_value(const Json& was, const Json& is, const std::string& name, const std::string& path) {
  if (to_text(was) == to_text(is)) return;
  if (was.is_object() && is.is_object()) {
    for (const auto& [key, value] : is.items())
      require_same_value(was.value(key, Json()), value, fmt::format("{}.{}", name, key), path);
  }
  throw InputError(
      fmt::format("{}: cannot resume, because `{}` was {} and is now {}", path, name, to_text(was), to_text(is)));
}

void require_same_fields(const Json& earlier, const Json& now, std::initializer_list<const char*> fields,
                         const std::string& path) {
  for (const char* field : fields)
    require_same_value(earlier.value(field, Json()), now.value(field, Json()), field, path);
}

}  // namespace

void write_result(const OutputFile& output, const Result& result) {
  // A row a line keeps the file small and easy to search.
  std::string text = "{\"context\": " + to_text(result.context, 1) + ",\n\"benchmarks\": [";
  const char* separator = "\n";
  const auto add = [&](const Json& line) { text += std::exchange(separator, ",\n") + to_text(line); };
  for (std::size_t family = 0; family < result.rows.size(); ++family) {
    const Row& row = result.rows[family];
    const Json common = common_fields(row, family, result.context.backend);
    for (std::size_t i = 0; i < row.samples.size(); ++i) {
      Json line = timed(common, row.samples[i]);
      line.update({{"repetition_index", i}, {"process", row.samples[i].process}});
      add(line);
    }
    add(row.ok() ? median_of(common, row) : untimed(common, row));
  }
  StagedFile file = output.stage();
  file.write(text + "\n]}\n");
  file.commit();
}

Result read_result(const std::string& path) {
  try {
    const Json json = Json::parse(std::ifstream(path));
    json.at("context").at("sparsemark_format");
    return result_in(json);
  } catch (const Json::exception&) {
    throw InputError(path + ": not a sparsemark result file");
  }
}

Journal Journal::start(const std::string& path, const Context& context) {
  Journal journal;
  journal.path_ = path;
  journal.context_ = context;
  if (!path.empty()) journal.file_.open(path);
  journal.write(to_text(context));
  return journal;
}

Journal Journal::reopen(const std::string& path) {
  Journal journal;
  journal.path_ = path;
  std::ifstream file(path);
  std::uintmax_t whole_bytes = 0;
  int number = 1;
  for (std::string line; std::getline(file, line) && !file.eof(); whole_bytes += line.size() + 1, ++number) {
    try {
      const Json json = Json::parse(line);
      json.get_ref<const Json::object_t&>();  // Throws unless it is one.
      number == 1 ? void(journal.context_ = decoded<Context>(json))
                  : journal.events_.push_back(decoded<RunEvent>(json));
    } catch (const Json::exception&) {
      throw InputError(fmt::format("{}:{}: this line of the journal is damaged", path, number));
    }
  }
  if (number == 1) throw InputError(path + ":1: the journal is empty; start again with --overwrite");
  std::filesystem::resize_file(path, whole_bytes);
  journal.file_.open(path, std::ios::app);
  return journal;
}

void Journal::append(const RunEvent& event) {
  const std::string line = to_text(event);
  events_.push_back(decoded<RunEvent>(Json::parse(line)));  // As a resumed run will see it.
  write(line);
}

void Journal::write(const std::string& line) {
  if (!path_.empty() && !(file_ << line << '\n' << std::flush)) {
    throw InputError(fmt::format("{}: cannot write: {}", path_, std::strerror(errno)));
  }
}

void require_same(const Context& earlier, const Context& now, const std::string& path) {
  require_same_fields(encoded(earlier), encoded(now),
                      {"sparsemark_format", "commit", "sparsemark_commit", "label", "backend", "compiler", "flags",
                       "kokkos", "cpu", "num_cpus", "settings", "ranks", "inputs_hash"},
                      path);
}

void require_same(const Platform& earlier, const Platform& now, const std::string& path) {
  require_same_fields(encoded(earlier), encoded(now), {"gpu", "peers"}, path);
}

std::string as_stored(const std::string& text) { return Json::parse(to_text(text)); }

}  // namespace sparsemark::detail
