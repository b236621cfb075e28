#include "migrate/launcher_notes.h"

#include "base/text.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

/// The others say where and how often the script runs.
bool shapes_the_run(const LauncherFlag& flag) {
  return !flag.block.empty() || flag.name == "mixed_precision" || flag.name.starts_with("use_") ||
         flag.name.starts_with("dynamo_") || flag.name.starts_with("fp8_") ||
         flag.name.starts_with("parallelism_") || flag.name.starts_with("megatron_");
}

}  // namespace

void note_launcher_settings(const Config& config, const Sources& sources, Diagnostics& findings) {
  if (!config.command) return;
  if (const std::optional<Word>& file = config.command->launch_config) {
    findings
        .note(Rule::launcher_setting, {}, file->span,
              "what this launch config sets is not in the output")
        .with_help("keep launching with it, or merge its FSDP settings in with `--fsdp-config`");
  }
  const LauncherCall& call = config.command->launcher;
  std::vector<std::string> spelled;
  Span first;
  for (const Flag& flag :
       call.program == Launcher::accelerate ? std::span(call.flags) : std::span<const Flag>()) {
    const LauncherFlag* known = find_launcher_flag(call.program, flag.name);
    if (!known || !shapes_the_run(*known)) continue;
    if (spelled.empty()) first = flag.name_span;
    const Word* word = flag.words.empty() ? nullptr : flag.words.data();
    spelled.push_back(
        concat("--", flag.name, word ? " " : "",
               !word ? "" : (word->is_known() ? word->text : text_at(sources, word->span))));
  }
  if (spelled.empty()) return;
  findings
      .warning(Rule::launcher_setting, {}, first,
               concat("these flags of the launcher are not in the output: ", join(spelled, " ")))
      .with_help("keep launching with them");
}

}  // namespace trainargs
