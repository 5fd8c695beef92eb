// Inlining records each chain of calls in the line tables, which is all that an error needs.
#include "frontend/plugin/reporter.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

std::string path_of(const DIScope& scope) {
  const StringRef file = scope.getFilename();
  return sys::path::is_absolute(file) || scope.getDirectory().empty() ? file.str()
                                                                      : (scope.getDirectory() + "/" + file).str();
}

// Two instructions that were merged have no line, but still have a function.
unsigned line_of(const DILocation& location) {
  return location.getLine() ? location.getLine() : location.getScope()->getSubprogram()->getLine();
}

} // namespace

Place place_of(const DILocation& location) {
  return {path_of(*location.getScope()), line_of(location), location.getColumn()};
}

Place place_of(const Function& function) {
  const DISubprogram* definition = function.getSubprogram();
  return definition ? Place{path_of(*definition), definition->getLine(), 0} : Place{};
}

std::vector<Place> Reporter::user_frames(const DILocation* location) {
  std::vector<Place> frames;
  for (; location; location = location->getInlinedAt())
    if (Place place = place_of(*location); source_.is_user_file(place.file)) frames.push_back(std::move(place));
  return frames;
}

lower::UserLine Reporter::user_line(const DILocation* location) {
  for (; location; location = location->getInlinedAt()) {
    const auto [known, is_new] = is_user_file_.try_emplace(location->getFile());
    if (is_new) known->second = source_.is_user_file(path_of(*location->getScope()));
    if (known->second) return {location->getFilename(), line_of(*location), location->getLine() != 0};
  }
  return {};
}

void Reporter::refusal(const std::string& subject, const Place& place, const lower::Refusal& refusal) {
  const std::vector<Place> frames = user_frames(refusal.location);
  const Place& where = frames.empty() ? place : frames.front();
  std::string what = refusal.what();
  if (refusal.is_virtual_call && refusal.location)
    if (const std::string callee = source_.virtual_callee(place_of(*refusal.location)); !callee.empty())
      what = "makes a virtual call to '" + callee + "'; a device has no virtual functions";
  // Templates and reductions make several kernels of one piece of code.
  if (!reported_.emplace(where, what).second) return;
  source_.error(where, subject + " " + what);
  if (frames.size() > 2) source_.note(frames[1], "called from here");
  if (frames.size() > 1) source_.note(frames.back(), "reached from here");
}

void Reporter::internal_error(const std::string& subject, const Place& place, const std::string& fault) {
  constexpr std::size_t longest = 600;
  source_.error(place, "internal error in Spoke while compiling " + subject +
                           "; please report it: " + fault.substr(0, longest));
}

} // namespace spoke::plugin
