#include "read/launch.h"

#include <algorithm>

#include "value/text.h"

namespace trainargs {
namespace {

bool is_flag(const Word& word) {
  const std::string_view name = std::string_view(word.text).substr(0, word.text.find('='));
  return name.size() > 2 && name.starts_with("--") && !contains(name, " ") &&
         name.find(kUnknownPart) == std::string_view::npos;
}

bool is_python_file(const Word& word) { return word.text.ends_with(".py") && word.text[0] != '-'; }

bool is_launcher(const Word& word) {
  const std::string_view name = last_part(word.text, '/');
  constexpr std::string_view kPython = "python";
  return among({"torchrun", "deepspeed", "accelerate"}, name) ||
         (name.starts_with(kPython) &&
          name.find_first_not_of("0123456789.", kPython.size()) == std::string_view::npos);
}

bool is_launcher_module(std::string_view name) {
  return name.starts_with("torch.distributed.") || name.starts_with("deepspeed") ||
         name.starts_with("accelerate.");
}

bool stands_alone(const std::string& word) {
  const std::string flag = with_underscores(word);
  return !flag.starts_with("__") ||
         among({"__standalone", "__use_env", "__no_python", "__multi_gpu", "__cpu", "__tpu",
                "__debug", "__quiet", "__use_deepspeed", "__use_fsdp", "__same_network",
                "__no_local_rank", "__force_multi", "__no_ssh", "__no_ssh_check", "__module",
                "__bind_cores_to_rank"},
               flag);
}

Word after_equals(const Word& word) {
  const std::size_t begin = word.text.find('=') + 1;
  Word value{word.text.substr(begin), {}, word.span};
  if (word.offsets.empty()) return value;
  value.offsets.assign(word.offsets.begin() + static_cast<std::ptrdiff_t>(begin),
                       word.offsets.end());
  if (word.offsets[0] == word.span.begin && word.span.form == Form::plain) {
    value.span.begin = word.offsets[begin - 1] + 1;
  } else {
    value.span.form = Form::block;  // the quotes enclose the flag too
  }
  return value;
}

bool only_mentions(std::span<const Word> command) {
  return command.empty() || among({"echo", "printf", "pip", "which", "git"}, command[0].text);
}

/// The index of a framework's own program, where the next word tells it to train.
std::optional<std::size_t> find_framework(std::span<const Word> command) {
  for (std::size_t at = 0; at + 1 < command.size() && !only_mentions(command); ++at) {
    if (is_python_file(command[at])) break;
    const std::string_view program = last_part(command[at].text, '/');
    const std::string_view task = command[at + 1].text;
    if ((program == "trl" && among({"sft", "dpo", "grpo", "kto", "reward", "rloo"}, task)) ||
        (program == "swift" && among({"sft", "pt", "rlhf"}, task)) ||
        (among({"llamafactory-cli", "lmf"}, program) && task == "train")) {
      return at;
    }
  }
  return std::nullopt;
}

/// The index of the launcher, which wrappers such as srun or nohup may precede.
std::optional<std::size_t> find_launcher(std::span<const Word> command) {
  if (only_mentions(command)) return std::nullopt;
  const auto script = std::ranges::find_if(command, is_python_file);
  auto launcher = std::find_if(command.begin(), script, is_launcher);
  if (launcher == script && script != command.end()) {  // $PYTHON train.py
    launcher =
        std::find_if_not(command.begin(), script, [](const Word& w) { return w.is_known(); });
  }
  if (launcher == script) return std::nullopt;
  return static_cast<std::size_t>(launcher - command.begin());
}

/// A job submitter passes on a whole command: `python submit.py --gpus 8 -- torchrun train.py`.
std::span<const Word> innermost(std::span<const Word> command) {
  constexpr std::size_t kWordsBeforeLauncher = 16;  // keeps the search linear
  for (std::size_t at = command.size(); at-- > 0;) {
    if (!among({"--", "&&"}, command[at].text)) continue;
    const std::span<const Word> rest = command.subspan(at + 1);
    if (find_launcher(rest.first(std::min(rest.size(), kWordsBeforeLauncher)))) return rest;
    if (command[at].text == "&&") command = command.first(at);
  }
  return command;
}

}  // namespace

CommandLine group_flags(std::span<const Word> words) {
  CommandLine line;
  for (const Word& word : words) {
    if (!is_flag(word)) {
      (line.flags.empty() ? line.positionals : line.flags.back().words).push_back(word);
      continue;
    }
    const std::size_t end = std::min(word.text.find('='), word.text.size());
    Flag flag{word.text.substr(2, end - 2), word.span_of_part(2, end)};
    flag.attached = end < word.text.size();
    if (flag.attached) flag.words.push_back(after_equals(word));
    line.flags.push_back(std::move(flag));
  }
  return line;
}

std::optional<CommandLine> launched_script(const Command& whole) {
  const std::span<const Word> command = innermost(whole);
  const auto line_after = [&](std::size_t script, std::size_t launcher) {
    CommandLine line = group_flags(command.subspan(script + 1));
    line.script = command[script].text;
    line.span = command[launcher].span;
    const auto skipped = static_cast<std::size_t>(command.data() - whole.data());
    line.flags_begin = skipped + script + 1 + line.positionals.size();
    line.flags_end = skipped + command.size();
    return line;
  };
  if (const std::optional<std::size_t> tool = find_framework(command)) {
    CommandLine line = line_after(*tool + 1, *tool);
    line.script = concat(last_part(command[*tool].text, '/'), " ", line.script);
    return line;
  }
  const std::optional<std::size_t> launcher = find_launcher(command);
  if (!launcher) return std::nullopt;
  const auto python_file = static_cast<std::size_t>(
      std::find_if(command.begin() + static_cast<std::ptrdiff_t>(*launcher), command.end(),
                   is_python_file) -
      command.begin());
  std::optional<Word> launch_config;
  for (std::size_t at = *launcher + 1; at < command.size(); ++at) {
    const Word& word = command[at];
    if (word.text.starts_with('-')) {
      const bool attached = contains(word.text, "=");
      const bool takes_next = !attached && !stands_alone(word.text) && at + 1 < python_file &&
                              !command[at + 1].text.starts_with("--");
      if (among({"--config_file", "--config-file"}, word.text.substr(0, word.text.find('=')))) {
        if (attached) launch_config = after_equals(word);
        if (takes_next) launch_config = command[at + 1];
      }
      if (takes_next) ++at;
      continue;
    }
    // An unknown word before the Python file holds launcher flags: torchrun $ARGS train.py.
    const bool more_flags = !word.is_known() && at < python_file && python_file < command.size() &&
                            command[at - 1].text != "-m";
    if (more_flags || word.text == "launch" || is_launcher_module(word.text)) {
      if (!is_python_file(word)) continue;
    }
    CommandLine line = line_after(at, *launcher);
    line.launch_config = launch_config;
    return line;
  }
  return std::nullopt;
}

}  // namespace trainargs
