// The only file that parses or prints JSON, as those templates are slow to compile.
#include "runtime/cli/json.hpp"

#include <fstream>
#include <iostream>
#include <set>

namespace spoke::cli {

std::string to_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void print_json(const Json& report) {
  Json whole{{"format", 1}};
  whole.update(report);
  std::cout << whole.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

void for_each_trace_entry(const std::filesystem::path& folder, const std::function<void(Json&)>& visit) {
  for (const auto& path : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
    if (path.extension() != ".json") continue;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      if (!line.ends_with("},")) continue;
      line.pop_back();
      if (Json entry = Json::parse(line, nullptr, false); entry.is_object()) visit(entry);
    }
  }
}

} // namespace spoke::cli
