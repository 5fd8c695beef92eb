// A report is a heading, and then details that are indented by a tab.
#include "runtime/cli/check/findings.hpp"

#include "spirv/local_bounds.hpp"

#include <array>
#include <cstdio>
#include <set>
#include <utility>

namespace spoke::cli {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// Oclgrind's address is a buffer's number and a 48-bit offset, so one before a buffer's start is far into the last.
std::string describe_address(const std::string& heading) {
  const std::size_t space = heading.find(" at ") + 4, memory = heading.find(" memory address 0x");
  if (memory == heading.npos || space > memory) return "";
  const std::uint64_t address = std::strtoull(heading.c_str() + heading.rfind("0x"), nullptr, 16);
  const std::int64_t offset = static_cast<std::int64_t>(address << 16U) >> 16;
  const std::string kind = heading.substr(space, memory - space);
  if (address == static_cast<std::uint64_t>(offset)) return " through a null pointer, or one into no allocation";
  if (const auto access = spirv::local_bounds::decode(address); kind == "local" && access.size != 0)
    return " at byte " + std::to_string(access.position) + " of a local accessor of " + std::to_string(access.size) +
           " bytes";
  return " at byte " + std::to_string(offset) +
         (kind == "local"     ? " of local memory"
          : kind == "private" ? " of a private array"
                              : " of a " + kind + " allocation");
}

Finding classify(const std::string& heading) {
  std::array<char, 8> access{};
  std::array<char, 24> bytes{};
  if (std::sscanf(heading.c_str(), "Invalid %7[a-z] of size %23[0-9]", access.data(), bytes.data()) == 2)
    return {"out-of-bounds", std::string("out-of-bounds ") + access.data() + " of " + bytes.data() + " bytes" +
                                 describe_address(heading)};
  if (has(heading, "data race"))
    return {"race", (heading.starts_with("Read") ? "read-write data race" : "write-write data race") +
                        describe_address(heading)};
  if (has(heading, "divergence detected (barrier)"))
    return {"divergent-barrier", "divergent barrier: not all work-items of the group reach it"};
  return {has(heading, "exceeds static array size") ? "out-of-bounds" : "other", heading};
}

std::string describe_entity(const std::string& line) {
  const std::size_t start = line.find("Global(");
  if (start == line.npos) return "";
  std::string text = "work-item";
  const char* next = line.c_str() + start + 6;
  for (const char axis : {'x', 'y', 'z'}) {
    char* end = nullptr;
    const std::uint64_t id = std::strtoull(next + 1, &end, 10);
    if (axis == 'x' || id != 0) text.append(axis == 'x' ? " " : ", ").append({axis, '='}).append(std::to_string(id));
    next = end;
    if (*next != ',') break;
  }
  return text;
}

} // namespace

void Findings::add_line(const std::string& line) {
  if (line.empty()) return;
  if (!line.starts_with('\t')) end_report();
  report_.push_back(line);
}

void Findings::end_report() {
  const std::vector<std::string> lines = std::exchange(report_, {});
  if (lines.empty()) return;
  if (has(lines[0], "suppressing further errors")) {
    is_cut_short_ = true;
    return;
  }
  Finding finding = classify(lines[0]);
  std::string who;
  for (const std::string& line : lines) {
    if (line.starts_with("\tKernel:")) finding.kernel = line.substr(line.rfind(' ') + 1);
    if (line.starts_with("\tEntity:") || line.starts_with("\tFirst entity:") || line.starts_with("\tSecond entity:") ||
        line.starts_with("\tWork-item:"))
      who = describe_entity(line);
    if (line.starts_with("\tOnly ")) finding.message += " (only " + line.substr(6, line.find(" work-items") - 6) + ')';
    if (const std::size_t of = line.find(") of "); line.starts_with("\tAt line ") && of != line.npos) {
      const std::string file = line.substr(of + 5, line.rfind(':') - of - 5);
      // That is Oclgrind's name for the generated source.
      finding.places.push_back(file == "input.cl"
                                   ? FaultPlace{"", 0, who}
                                   : FaultPlace{file, static_cast<unsigned>(std::strtoul(&line[9], nullptr, 10)), who});
    }
  }
  if (has(lines[0], "FATAL") && lines.size() > 1)
    finding.message = "Oclgrind cannot run the kernel: " + lines[1].substr(1);

  std::string key =
      finding.kernel + ' ' + (finding.kind == "out-of-bounds" ? finding.message.substr(0, 19) : finding.kind);
  std::set<std::string> places;
  for (const FaultPlace& place : finding.places) places.insert(place.file + ':' + std::to_string(place.line));
  for (const std::string& place : places) key.append(" ").append(place);
  const auto [known, is_new] = positions_.try_emplace(key, findings_.size());
  is_new ? findings_.push_back(std::move(finding)) : (void)++findings_[known->second].count;
}

const std::vector<Finding>& Findings::finish() {
  end_report();
  return findings_;
}

} // namespace spoke::cli
