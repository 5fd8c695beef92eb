// `spoke check`: runs a program on Oclgrind, and reports what that finds at the program's own lines.
#include "runtime/cli/check/findings.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/json.hpp"
#include "runtime/cli/text.hpp"
#include "runtime/cli/watched_run.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

namespace spoke::cli {
namespace {

namespace fs = std::filesystem;

/// Each takes Oclgrind about a tenth of a millisecond.
constexpr unsigned most_reports = 100'000;

/// Looks beside each folder of programs.
fs::path find_oclgrind() {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path + std::string(":/usr/bin") : "/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');)
    for (const char* below : {"../lib/oclgrind", "../lib", "../lib64"})
      if (const fs::path library = fs::path(folder) / below / "liboclgrind-rt-icd.so";
          folder.starts_with('/') && access(library.c_str(), R_OK) == 0)
        return library;
  throw std::runtime_error("Oclgrind is not installed. Debian's package is oclgrind");
}

void use_oclgrind(const fs::path& folder) {
  setenv("OCL_ICD_VENDORS", find_oclgrind().c_str(), 1);
  for (const char* variable : {"OCL_ICD_FILENAMES", "SPOKE_DEVICE", "SPOKE_ROUTE", "SPOKE_PROFILE"}) unsetenv(variable);
  setenv("SPOKE_TUNE", "off", 1);
  setenv("SPOKE_TRACE", folder.c_str(), 1);
  setenv("OCLGRIND_LOG", (folder / "log").c_str(), 1);
  setenv("OCLGRIND_DATA_RACES", "1", 1);
  setenv("OCLGRIND_MAX_ERRORS", std::to_string(most_reports).c_str(), 0);
  // It has 128 MiB otherwise.
  setenv("OCLGRIND_GLOBAL_MEM_SIZE", "2147483648", 0);
}

/// The log is a pipe, since each context opens it anew, which would empty a file.
Ending run_with_log(const CheckOptions& options, const fs::path& log, Findings& findings) {
  const int keeper = mkfifo(log.c_str(), S_IRUSR | S_IWUSR) == 0 ? open(log.c_str(), O_RDWR | O_CLOEXEC) : -1;
  if (keeper < 0) throw std::system_error(errno, std::generic_category(), "cannot make " + log.string());
  std::ifstream pipe(log);
  const std::jthread reader([&] {
    for (std::string line; std::getline(pipe, line);) findings.add_line(line);
  });
  const std::shared_ptr<void> ends_reading(nullptr, [&](void*) { close(keeper); });
  return run_to_end(options.command, options.json);
}

/// Files are named as the compiler saw them, which is often from a folder above the program's.
std::string source_text(const FaultPlace& place, const fs::path& program) {
  std::error_code ignored;
  fs::path file = place.file;
  for (fs::path folder = fs::absolute(program); !fs::is_regular_file(file, ignored); file = folder / place.file) {
    if (!folder.has_relative_path()) return "";
    folder = folder.parent_path();
  }
  std::ifstream source(file);
  std::string text;
  for (unsigned line = 0; line < place.line; ++line)
    if (!std::getline(source, text)) return "";
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()), 160);
}

void print_finding(const Finding& finding, const fs::path& program) {
  const std::vector<FaultPlace> places = finding.places.empty() ? std::vector<FaultPlace>(1) : finding.places;
  for (const FaultPlace& place : places) {
    const bool is_first = &place == places.data();
    if (!place.file.empty()) std::cout << printable(place.file) << ':' << place.line << ": ";
    std::cout << (is_first                 ? "error: " + printable(finding.message)
                  : finding.kind == "race" ? "note: the other access"
                                           : "note: the other barrier")
              << (place.who.empty() ? "" : ", by " + place.who) << '\n';
    if (const std::string text = source_text(place, program); !text.empty())
      std::cout << "    " << printable(text) << '\n';
  }
  std::cout << "  in kernel '" << printable(finding.kernel) << "', " << counted(finding.count, "time", "times")
            << (places[0].file.empty() ? ". It has no line information; for CUDA, build with -lineinfo" : "") << "\n\n";
}

Json to_json(const Finding& finding) {
  Json places = Json::array();
  for (const FaultPlace& place : finding.places)
    if (!place.file.empty()) places.push_back({{"file", place.file}, {"line", place.line}, {"work_item", place.who}});
  return {{"kind", finding.kind},
          {"message", finding.message},
          {"kernel", finding.kernel},
          {"count", finding.count},
          {"places", places}};
}

} // namespace

int check(const CheckOptions& options) {
  const TemporaryFolder folder;
  use_oclgrind(folder.path());
  Findings log;
  const Ending ending = run_with_log(options, folder.path() / "log", log);

  std::map<std::string, std::string> kernel_names;
  std::uint64_t launches = 0;
  for_each_trace_entry(folder.path(), [&](const Json& entry) {
    launches += entry.at("name") == "launch";
    if (entry.at("name") != "kernel ready") return;
    const std::string names = entry.at("args").at("detail");
    kernel_names[names.substr(0, names.find(' '))] = demangled(names.substr(names.find(' ') + 1));
  });
  std::vector<Finding> findings = log.finish();
  for (Finding& finding : findings)
    if (const auto name = kernel_names.find(finding.kernel); name != kernel_names.end()) finding.kernel = name->second;

  if (options.json) {
    Json list = Json::array();
    for (const Finding& finding : findings) list.push_back(to_json(finding));
    print_json({{"command", options.command},
                {"exit_status", ending.status},
                {"launches", launches},
                {"complete", !log.is_cut_short() && ending.status == 0},
                {"findings", list}});
  } else {
    std::cout << '\n';
    for (const Finding& finding : findings) print_finding(finding, options.command[0]);
    std::cout << "spoke check: " << (findings.empty() ? "nothing found" : counted(findings.size(), "fault", "faults"))
              << " in " << counted(launches, "launch", "launches")
              << (log.is_cut_short() ? ". There may be more, as Oclgrind stopped reporting\n" : "\n");
  }
  std::cout.flush();
  if (!ending.failure.empty()) std::cerr << "spoke: " << printable(options.command[0]) << ' ' << ending.failure << '\n';
  if (launches == 0 && ending.status == 0)
    throw std::runtime_error("nothing was checked, as the program launched no kernel through Spoke");
  return findings.empty() ? ending.status : 1;
}

} // namespace spoke::cli
