// The `spoke` command's arguments.
#include "runtime/cli/commands.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

constexpr const char* json_help = "Print the report as JSON";
constexpr const char* json_beside_program = "Print the report as JSON, and the program's output on standard error";

/// All from the program's name on is the program's, whatever it looks like. Returns how many arguments come before.
int split_off_command(int argc, char** argv, std::vector<std::string>& command) {
  const std::vector<std::string_view> words(argv, argv + argc);
  if (argc < 2 || (words[1] != "run" && words[1] != "profile" && words[1] != "check")) return argc;
  int own = 2;
  while (own < argc && words[own].starts_with('-') && words[own] != "--")
    own += words[own] == "-o" || words[own] == "--output" ? 2 : 1;
  if (own >= argc) return argc;
  command.assign(argv + own + (words[own] == "--" ? 1 : 0), argv + argc);
  return own;
}

} // namespace

int main(int argc, char** argv) {
  CLI::App app("Looks at devices, and inspects, profiles, checks and runs SYCL and CUDA programs.", "spoke");
  app.set_version_flag("--version", "Spoke " SPOKE_VERSION);
  app.require_subcommand(0, 1);

  bool devices_as_json = false;
  CLI::App* devices =
      app.add_subcommand("devices", "List each device with its route and features, and why any is unusable");
  devices->add_flag("--json", devices_as_json, json_help);
  devices->callback([&] { spoke::cli::list_devices(devices_as_json); });

  spoke::cli::InspectOptions options;
  CLI::App* inspect = app.add_subcommand("inspect", "List the kernels in a file, or show their code");
  inspect->add_option("FILE", options.file, "An executable, shared library, object file or static archive")->required();
  inspect->add_option("--with", options.libraries, "A library that defines SYCL_EXTERNAL functions for the kernels")
      ->allow_extra_args(false);
  inspect->add_option("--kernel", options.kernel, "Only kernels whose name contains this, or matches it with * and ?")
      ->type_name("PATTERN");
  CLI::Option* spirv = inspect->add_flag("--spirv", options.spirv, "Show the SPIR-V that the file holds");
  inspect->add_flag("--source", options.source, "Show OpenCL C; without --for, that for a device with no sub-groups")
      ->excludes(spirv);
  CLI::Option* vendor = inspect->add_option("--for", options.vendor, "Show the code that this kind of driver is given")
                            ->check(CLI::IsMember({"nvidia", "amd", "intel-laptop", "cl12"}))
                            ->excludes(spirv);
  inspect->add_flag("--portable", options.portable, "Do without the fast paths, as when their probes fail")
      ->needs(vendor);
  inspect->add_option("--output", options.output, "Write a file for each kernel, and list them in kernels.tsv")
      ->type_name("FOLDER")
      ->needs(vendor);
  inspect->add_flag("--json", options.json, json_help)->excludes(spirv, vendor)->excludes("--source");
  inspect->callback([&] { spoke::cli::inspect(options); });

  spoke::cli::SelftestOptions test;
  CLI::App* selftest = app.add_subcommand("selftest", "Check and time each device, and print a report for a bug");
  selftest->add_option("--device", test.device, "Only devices with this index, this type, or this in their name")
      ->type_name("DEVICE")
      ->envname("SPOKE_DEVICE");
  selftest->add_flag("!--no-benchmark", test.benchmark, "Leave out the timings");
  selftest->add_option("--timeout", test.timeout_seconds, "How long one check may take; 120 by default")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 86400).description(""));
  selftest->add_flag("--json", test.json, json_help);
  selftest->callback([&] { spoke::cli::run_selftest(test); });

  std::vector<std::string> command;
  const int own_count = split_off_command(argc, argv, command);
  const auto required_command = [&] { return command.empty() ? throw CLI::RequiredError("PROGRAM") : command; };
  int status = 0;

  spoke::cli::RunOptions start;
  CLI::App* run = app.add_subcommand("run", "Run a CUDA program on Spoke: spoke run [--trace] PROGRAM [ARGUMENT...]");
  run->add_flag("--trace", start.trace, "Log each CUDA call, with its arguments and result, to standard error");
  run->callback([&] {
    start.command = required_command();
    spoke::cli::run(start);
  });

  spoke::cli::ProfileOptions timing;
  CLI::App* profile = app.add_subcommand(
      "profile", "Show where a SYCL or CUDA program's time goes: spoke profile [OPTION...] PROGRAM [ARGUMENT...]");
  profile
      ->add_option("-o,--output", timing.output,
                   "Write NAME.html and the trace NAME.json; spoke-profile by default. It may be a folder")
      ->type_name("NAME");
  profile->add_flag("--fuse", timing.fuses, "Fuse launches as usual, so that several may share one row");
  CLI::Option* no_peaks = profile->add_flag("!--no-peaks", timing.measures_peaks, "Do not measure the device's peaks");
  profile->add_flag("--measure-peaks", timing.measures_again, "Measure them even if the cache has them")
      ->excludes(no_peaks);
  profile->add_flag("--json", timing.json, json_beside_program);
  profile->callback([&] {
    timing.command = required_command();
    status = spoke::cli::profile(timing);
  });

  spoke::cli::CheckOptions checking;
  CLI::App* check = app.add_subcommand(
      "check", "Find overruns, races and divergent barriers: spoke check [--json] PROGRAM [ARGUMENT...]");
  check->add_flag("--json", checking.json, json_beside_program);
  check->callback([&] {
    checking.command = required_command();
    status = spoke::cli::check(checking);
  });

  spoke::cli::CacheOptions caching;
  std::string action;
  CLI::App* cache = app.add_subcommand("cache", "Show or clear the cache of built kernels and tuning results");
  cache->add_option("ACTION", action, "show by default")->check(CLI::IsMember({"show", "clear"}));
  cache->add_flag("--clear", caching.clears, "The same as clear");
  cache->add_flag("--json", caching.json, json_help);
  cache->callback([&] {
    caching.clears |= action == "clear";
    spoke::cli::show_cache(caching);
  });

  spoke::cli::PtxOptions translation;
  CLI::App* ptx = app.add_subcommand("ptx", "Translate PTX to SPIR-V");
  ptx->add_option("FILE", translation.files, "PTX, or a file that holds some; several are linked")->required();
  ptx->add_option("-o,--output", translation.output, "Where to write it; the first file's name with .spv by default")
      ->type_name("FILE");
  ptx->add_option("--kernel", translation.kernel, "Only kernels whose name contains this, or matches it with * and ?")
      ->type_name("PATTERN");
  ptx->callback([&] { spoke::cli::translate_ptx(translation); });

  spoke::cli::PrecompileOptions ahead;
  CLI::App* precompile =
      app.add_subcommand("precompile", "Put CUDA kernels in the cache, so that running them needs no LLVM");
  precompile->add_option("PATH", ahead.paths, "PTX, a program or a library, or a folder to search")->required();
  precompile->add_option("-j,--jobs", ahead.jobs, "How many kernels at once; one for each core by default")
      ->check(CLI::Range(1, 1024).description(""));
  precompile->add_flag("!--no-build", ahead.builds, "Only translate, and leave the driver's build to the first launch");
  precompile->callback([&] { spoke::cli::precompile(ahead); });

  for (CLI::App* subcommand : app.get_subcommands({}))
    subcommand->set_version_flag("--version", "Spoke " SPOKE_VERSION);

  try {
    app.parse(own_count, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cout.flush();
    std::cerr << "spoke: " << error.what() << '\n';
    return 1;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return 2;
  }
  if (std::cout.flush()) return status;
  std::cerr << "spoke: cannot write the output\n";
  return 1;
}
