// What the tuner found out about each kernel, in words, kept in the cache for `spoke inspect`.
#pragma once

#include <string>
#include <vector>

namespace spoke::core {

struct Note {
  std::string topic, text;
};

/// It replaces the kernel's last on that topic. `identity` is that of a Tunable.
void take_note(const std::string& identity, Note note);
void save_notes();

/// The identity may be cut short after the kernel's own hash.
std::vector<Note> saved_notes(const std::string& identity);

} // namespace spoke::core
