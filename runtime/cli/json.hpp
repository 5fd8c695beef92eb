// The reports' JSON, and the lines of a trace.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

namespace spoke::cli {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& value);
/// An object, after its "format": 1. Later formats only add members.
void print_json(const Json& report);

/// Calls `visit` for each entry of each trace in the folder. A line that a crash cut short is skipped.
void for_each_trace_entry(const std::filesystem::path& folder, const std::function<void(Json&)>& visit);

} // namespace spoke::cli
