// A cache entry for each kernel, which holds its latest notes.
#include "runtime/core/tuning/notes.hpp"

#include "runtime/core/build_id.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/immortal.hpp"
#include "spirv/record_codec.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

namespace spoke::core {

void fields(auto& code, Note& note) { code(note.topic, note.text); }

namespace {

constexpr std::size_t most_notes = 24;

struct Unsaved {
  std::mutex mutex;
  std::map<std::string, std::vector<Note>> by_identity;
};

/// An identity starts with the hash of the kernel's own image.
std::string key_for(const std::string& identity) { return "notes " + build_id() + identity.substr(0, 33); }

/// Returns whether that changed anything.
bool put(std::vector<Note>& notes, Note note) {
  if (const auto known = std::ranges::find(notes, note.topic, &Note::topic); known != notes.end())
    return std::exchange(known->text, note.text) != note.text;
  if (notes.size() == most_notes) notes.erase(notes.begin());
  notes.push_back(std::move(note));
  return true;
}

} // namespace

void take_note(const std::string& identity, Note note) {
  auto& unsaved = immortal<Unsaved>();
  const std::lock_guard lock(unsaved.mutex);
  put(unsaved.by_identity[identity], std::move(note));
}

void save_notes() {
  auto& unsaved = immortal<Unsaved>();
  const std::lock_guard lock(unsaved.mutex);
  for (auto& [identity, fresh] : std::exchange(unsaved.by_identity, {})) {
    std::vector<Note> notes = saved_notes(identity);
    bool changed = false;
    for (Note& note : fresh) changed |= put(notes, std::move(note));
    if (!changed) continue;
    spirv::Encoder encoder;
    encoder(notes);
    DiskCache::of_user().store(key_for(identity), std::string(encoder.bytes.begin(), encoder.bytes.end()));
  }
}

std::vector<Note> saved_notes(const std::string& identity) {
  const std::optional<std::string> bytes = DiskCache::of_user().load(key_for(identity));
  std::vector<Note> notes;
  try {
    if (bytes)
      spirv::Decoder({reinterpret_cast<const unsigned char*>(bytes->data()), bytes->size()}, 0, "notes")(notes);
  } catch (const spirv::Error&) {
    notes.clear();
  }
  return notes;
}

} // namespace spoke::core
