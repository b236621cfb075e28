// The commands and their options, as --help lists them.
#pragma once

#include <array>
#include <string_view>

namespace trainargs {

struct Option {
  std::string_view commands;
  std::string_view names;
  std::string_view value;  // empty for a switch
  std::string_view about;
};

inline constexpr std::string_view kOverFiles = "migrate check diff";

inline constexpr std::array<Option, 36> kOptions{{
    {"migrate check diff schema show", "to", "RELEASE",
     "Release of Transformers to work for, such as 4.49 or latest"},
    {"migrate show", "from", "RELEASE", "Release that the input was made for"},
    {"migrate", "fsdp-config", "FILE", "Merge this FSDP config into the input"},
    {"migrate", "fsdp-version", "1|2", "Generation of FSDP to write"},
    {"migrate", "set", "FIELD=VALUE", "Give a field a value (JSON, or else text)"},
    {"migrate", "keep", "FIELD", "Write a field that would be dropped"},
    {"migrate", "drop", "FIELD", "Leave a field out, and waive its errors"},
    {"migrate", "minimal", "", "Drop defaults from a written config too"},
    {"migrate", "full", "", "Write every field of the target"},
    {"migrate", "best-effort", "", "Turn errors into warnings, and write what can be"},
    {"migrate", "o,output", "FILE|-", "Where to write the one output"},
    {"migrate", "out-dir", "DIR", "Write outputs here, mirroring the folders of the inputs"},
    {"migrate", "dry-run", "", "Write nothing"},
    {"migrate", "force", "", "Replace a different training_args.json"},
    {"migrate", "exit-on-write", "", "Exit with 1 if a file was written, for hooks"},
    {"migrate", "report", "FILE", "Write the report to this file"},
    {"migrate", "format", "text|json|markdown", "Format of the report"},
    {"check", "fix", "", "Apply safe fixes in place"},
    {"check", "unsafe-fixes", "", "Also apply fixes that may change the run"},
    {"check", "diff", "", "Print the fixes as a patch, and change nothing"},
    {"check", "strict", "", "Fail on warnings too"},
    {"check", "ignore", "RULE", "Leave out the findings of this rule"},
    {"check", "hook", "", "Treat named files as if found in a folder"},
    {"check", "format", "text|json|github|sarif", "Format of the findings"},
    {"show", "all", "", "Every attribute, as stored"},
    {"diff", "all", "", "Machine state and time stamps too"},
    {"show diff", "format", "text|json", "Format of the output"},
    {kOverFiles, "j,jobs", "N", "Threads (default: one for each core)"},
    {kOverFiles, "files-from", "FILE|-", "Read further paths from here, one on each line"},
    {kOverFiles, "0,null", "", "Those paths end in NUL instead"},
    {kOverFiles, "exclude", "GLOB", "Skip matching files and folders"},
    {"", "color", "auto|always|never", "Colour; auto respects NO_COLOR"},
    {"", "q,quiet", "", "Print only errors"},
    {"", "v,verbose", "", "Print everything"},
    {"", "h,help", "", "Print this help"},
    {"", "version", "", "Print the version"},
}};

struct CommandHelp {
  std::string_view name;
  std::string_view operands;
  std::string_view about;
};

inline constexpr std::array<CommandHelp, 6> kCommands{{
    {"migrate", "PATH... | -- FLAGS...",
     "Write a minimal training_args.json, and report what became of each key"},
    {"check", "[PATH...] | -- FLAGS...", "Validate configs, checkpoints and launch scripts"},
    {"show", "FILE", "Print what was set"},
    {"diff", "A B...", "Print what differs between runs"},
    {"explain", "NAME", "Explain a rule, a field or an FSDP key"},
    {"schema", "[KIND]",
     "Print the JSON Schema of training-args, fsdp-config, accelerate or axolotl"},
}};

}  // namespace trainargs
