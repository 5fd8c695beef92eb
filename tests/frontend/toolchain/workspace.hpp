// A temporary folder in which a test writes files and runs commands, as a user would.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

struct Outcome {
  bool succeeded = false;
  std::string output;

  bool says(const std::string& text) const { return output.find(text) != std::string::npos; }
  long lines() const { return std::ranges::count(output, '\n'); }
};

class Workspace {
public:
  Workspace() : folder_(std::filesystem::temp_directory_path() / "spoke test XXXXXX") {
    REQUIRE(mkdtemp(folder_.data()) != nullptr);
    setenv("SPOKE_TEST_PREFIX", SPOKE_PREFIX, 1);
    setenv("SPOKE_TEST_FOLDER", folder_.c_str(), 1);
  }
  Workspace(const Workspace&) = delete;
  ~Workspace() { std::filesystem::remove_all(folder_); }

  void write(const std::string& name, const std::string& text) const { std::ofstream(folder_ + "/" + name) << text; }

  /// Spoke's programs are on the path, and $prefix is its build folder.
  Outcome run(const std::string& command) const {
    const std::string script =
        R"(prefix=$SPOKE_TEST_PREFIX; PATH=$prefix/bin:$PATH; cd "$SPOKE_TEST_FOLDER" && { )" + command + "; } 2>&1";
    FILE* pipe = popen(script.c_str(), "r"); // NOLINT(bugprone-command-processor): the commands are the tests' own.
    Outcome outcome;
    for (int letter = 0; pipe && (letter = std::fgetc(pipe)) != EOF;) outcome.output += static_cast<char>(letter);
    outcome.succeeded = pipe && pclose(pipe) == 0;
    return outcome;
  }

  Outcome succeed(const std::string& command) const {
    const Outcome outcome = run(command);
    INFO(command, "\n", outcome.output);
    REQUIRE(outcome.succeeded);
    return outcome;
  }

private:
  std::string folder_;
};
