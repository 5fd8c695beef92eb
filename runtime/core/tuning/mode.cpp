// Reads SPOKE_TUNE.
#include "runtime/core/tuning/mode.hpp"

#include "runtime/core/error.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace spoke::core {
namespace {

using Switch = std::pair<std::string_view, bool TuningMode::*>;

constexpr std::array<Switch, 9> switches{{{"no-alias", &TuningMode::no_alias},
                                          {"aligned", &TuningMode::aligned},
                                          {"unchecked", &TuningMode::unchecked},
                                          {"wide", &TuningMode::wide},
                                          {"scalar", &TuningMode::scalar},
                                          {"constants", &TuningMode::constants},
                                          {"merge", &TuningMode::merge},
                                          {"groups", &TuningMode::groups},
                                          {"fuse", &TuningMode::fuse}}};

TuningMode parse(const std::string& text) {
  if (text.empty() || text == "on") return {};
  if (text == "off") return {.is_on = false, .fuse = false};
  TuningMode mode{.is_forced = true, .fuse = false};
  std::istringstream words(text);
  for (std::string word; std::getline(words, word, ',');) {
    if (word != "all" && std::ranges::count(switches, word, &Switch::first) == 0) {
      std::string message =
          "SPOKE_TUNE has '" + word + "'. It takes on, off, or a list with commas of what to force: all";
      for (const auto& [name, flag] : switches) message.append(", ").append(name);
      throw Error(ErrorKind::invalid, message);
    }
    for (const auto& [name, flag] : switches) mode.*flag |= word == name || word == "all";
  }
  return mode;
}

} // namespace

const TuningMode& tuning_mode() {
  static const TuningMode mode = [] {
    const char* text = std::getenv("SPOKE_TUNE");
    TuningMode asked = parse(text != nullptr ? text : "");
    const char* profile = std::getenv("SPOKE_PROFILE");
    asked.fuse &= profile == nullptr || std::string_view(profile) != "apart";
    return asked;
  }();
  return mode;
}

} // namespace spoke::core
